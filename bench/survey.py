#!/usr/bin/env python3
"""Time each command, endpoint, page and agent's tool beside a ripgrep scan, with default settings. The slowest is first.

Each is asked about several names drawn from the tree, and the median and the worst are given. With --cold, the index
and the tree are dropped from the page cache before each command. Use an idle Linux machine.
"""

import statistics
import urllib.parse
from pathlib import PurePosixPath

from harness import Call, arguments, bench_on, draw_calls, duration, evict, files_under, report

SAMPLES = 9
QUESTIONS = ["def", "decls", "refs", "callers", "callees", "derived", "overrides", "type"]
COMMANDS = [
    *(f"{question} {{position}}" for question in QUESTIONS),
    *(f"{question} {{name}}" for question in QUESTIONS),
    *["grep {name}", "grep -i -w {name}", "grep -C2 {name}", "grep {name} tree/{folder}", "grep -U {name}\\(\\s+"],
    *["search {name}", "search defs:{name}", "search refs:{stem}*", "search path:{file}"],
    *["outline tree/{path}", "outline tree/{folder}", "status"],
]
ADDRESSES = [
    *(f"/{question}?target={{position}}&list=true" for question in QUESTIONS),
    *["/api/def?target={position}", "/api/refs?target={position}", "/api/outline?target=tree/{path}"],
    *["/api/search?query={name}", "/api/search?query={stem}&count=exact", "/api/files?name={file}"],
    *["/api/complete?term={stem}", "/api/v1/search?full={name}", "/api/v1/suggest?field=full&full={stem}&caret=4"],
    *["/api/v1/list?path=/tree/{folder}", "/api/v1/file/defs?path=/tree/{path}", "/api/v1/projects/tree/files"],
    *["/search?query={name}", "/search?query={name}xq", "/search?full={name}~1", "/search?full={stem}*"],
    *[
        "/search?full=%22{name}+(+)%22~3",
        "/search?full=%22if+(+!+I+)%22~3",
        "/search?defs={name}",
        "/search?path={file}",
    ],
    *["/", "/status", "/status/tree", "/metrics", "/xref/tree/", "/xref/tree/{folder}/", "/xref/tree/{path}"],
    *["/raw/tree/{path}", "/calls?target={position}", "/hierarchy?target={position}"],
]
TOOLS = [
    ("search", "query", "{name}"),
    ("grep", "pattern", "{name}"),
    ("files", "query", "{file}"),
    ("read", "path", "tree/{path}"),
    ("outline", "path", "tree/{path}"),
    ("def", "target", "{position}"),
    ("refs", "target", "{position}"),
    ("callers", "target", "{name}"),
]


def fields(call: Call) -> dict[str, str]:
    path, position = PurePosixPath(call.path), f"tree/{call.path}:{call.line}:{call.name}"
    parts = {"path": call.path, "folder": str(path.parent), "file": path.name}
    return parts | {"name": call.name, "stem": call.name[:4], "position": position}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--cold", action="store_true", help="time only the commands, from a cold page cache")
    args = parser.parse_args()
    times: dict[str, list[float]] = {}
    with bench_on(args.binary, args.tree) as bench:
        files = files_under(bench.tree)
        samples = [fields(call) for call in draw_calls(bench.tree, files, args.seed)[:SAMPLES]]
        bench.run(bench.binary, "index", f"tree={bench.tree}")
        if args.cold:
            evict(files)
            scan = bench.run("rg", "--no-config", "--hidden", "--glob=!.git", samples[0]["name"], bench.tree).seconds
        else:
            scan = bench.ripgrep(samples[0]["name"]).seconds
        bench.settle()

        def run(words: list[str]) -> float:
            evict(files_under(bench.scratch / "symtrail") if args.cold else [])
            return bench.run(bench.binary, *words, statuses=(0, 1, 2)).seconds

        for command in COMMANDS:
            times[command] = [run([word.format(**it) for word in command.split()]) for it in samples]
        if not args.cold:
            with bench.agent(bench.scratch) as call:
                for tool, name, value in TOOLS:
                    times[f"MCP {tool} {value}"] = [call(tool, {name: value.format(**it)})[0] for it in samples]
            quoted = [{key: urllib.parse.quote(value) for key, value in it.items()} for it in samples]
            with bench.server() as server:
                for address in ADDRESSES:
                    times[address] = [server.get(address.format(**it), statuses=(200, 302, 404))[0] for it in quoted]

    print(f"A ripgrep scan takes {duration(scan)}.\n\n| Asked | Median | Worst | Scans, at worst |\n|---|---|---|---|")
    for asked, seconds in sorted(times.items(), key=lambda item: -max(item[1])):
        report(f"`{asked}`", duration(statistics.median(seconds)), duration(max(seconds)), f"{max(seconds) / scan:.3f}")


if __name__ == "__main__":
    main()
