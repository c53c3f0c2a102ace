#!/usr/bin/env python3
"""Load a server with wrk while its files change: one connection, and then many. Every reply is checked.

It works on a copy of the tree. Edits only add blank lines to the ends of files, so that every answer stays known, and
rewrite one file whose new name must be found. It needs `wrk`, and Linux for the memory figures.
"""

import dataclasses
import json
import re
import shutil
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Call, Server, arguments, bench_on, draw_calls, duration, files_under, report

EDITED_FILES = 100

# wrk does not say which request a reply is for, so a reply is right if it is the known answer to any of them.
SCRIPT = """
local targets, known, at = {}, {}, 0
right, wrong, refused, failed = 0, 0, 0, 0
local function gist(body)
  local cut = body:find('"total_files"', 1, true)
  if cut then return body:sub(1, cut) end
  cut = body:find('<tr class="dir"', 1, true)
  return cut and body:sub(cut, body:find("</table>", cut, true)) or body
end
function init(args)
  for target in io.lines(args[1] .. "/targets") do
    targets[#targets + 1] = wrk.format("GET", target)
    local file = io.open(args[1] .. "/" .. #targets, "rb")
    known[gist(file:read("*a"))] = true
    file:close()
  end
end
function request()
  at = at % #targets + 1
  return targets[at]
end
function response(status, headers, body)
  if status == 503 and headers["retry-after"] then refused = refused + 1
  elseif status ~= 200 then failed = failed + 1
  elseif known[gist(body)] then right = right + 1
  else wrong = wrong + 1 end
end
local only
function setup(thread) only = thread end
function done(summary, latency)
  local errors = summary.errors
  local broken = only:get("failed") + errors.connect + errors.read + errors.write + errors.timeout
  print("TALLY", only:get("right"), only:get("wrong"), only:get("refused"), broken, latency:percentile(99))
end
"""


@dataclass(frozen=True)
class Outcome:
    per_second: float
    wrong: int
    refused: int
    failed: int
    slow_seconds: float
    heap_bytes: list[int]
    edit_seconds: list[float]


def record_answers(bench: Bench, server: Server, calls: Sequence[Call]) -> Path:
    """Two in five are first pages, and the rest `refs:`, results pages, definitions and files."""
    targets = []
    for number, call in enumerate(calls):
        path = f"tree/{urllib.parse.quote(call.path)}"
        other = [
            f"/api/search?query=refs:{call.name}",
            f"/search?query={call.name}",
            f"/api/def?target={path}:{call.line}:{call.name}",
            f"/xref/{path}",
        ]
        targets += [f"/api/search?query={call.name}"] * (number % 3 < 2) + [other[number % len(other)]]
    answers = bench.scratch / "answers"
    answers.mkdir()
    (answers / "targets").write_text("\n".join(targets))
    for number, target in enumerate(targets, 1):
        (answers / str(number)).write_bytes(server.get(target)[1])
    (answers / "script.lua").write_text(SCRIPT)
    return answers


def heap_bytes(server: Server) -> int:
    """The index is mapped and shared with the page cache, so it is not counted."""
    return int(re.findall(r"RssAnon:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) * 1024


def is_found(server: Server, name: str) -> bool:
    try:
        with urllib.request.urlopen(f"http://{server.address}/api/search?query={name}") as reply:
            return bool(json.load(reply)["files"])
    except urllib.error.HTTPError as error:
        if error.code != 503:
            raise
        return False


def keep_editing(
    bench: Bench, server: Server, files: Sequence[Path], stop: threading.Event, waits: list[float]
) -> None:
    while not stop.wait(0.2):
        for path in files[len(waits) % 10 :: 10]:
            with path.open("ab") as file:
                file.write(b"\n")
        name, began = f"fresh_{time.time_ns()}", time.perf_counter()
        (bench.tree / "fresh.c").write_text(f"int {name};\n")
        while not is_found(server, name):
            time.sleep(0.05)
        waits.append(time.perf_counter() - began)


def load(
    bench: Bench, server: Server, answers: Path, edited: Sequence[Path], connections: int, seconds: int
) -> Outcome:
    stop, heap = threading.Event(), []
    waits: list[float] = []
    editor = threading.Thread(target=keep_editing, args=(bench, server, edited, stop, waits))
    editor.start()
    options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", f"-s{answers}/script.lua"]
    command = ["wrk", *options, f"http://{server.address}", "--", str(answers)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as wrk:
        while wrk.poll() is None:
            heap.append(heap_bytes(server))
            time.sleep(0.5)
        printed = wrk.communicate()[0]
    stop.set()
    editor.join()
    right, wrong, refused, failed, slow = map(float, printed.split("TALLY")[1].split())
    return Outcome(right / seconds, int(wrong), int(refused), int(failed), slow / 1e6, heap, waits)


def cells(outcome: Outcome) -> dict[str, str]:
    third = len(outcome.heap_bytes) // 3
    thirds = [outcome.heap_bytes[start : start + third] for start in (0, third, 2 * third)]
    return {
        "Right answers each second": f"{outcome.per_second:.0f}",
        "Wrong answers; errors; 503s": f"{outcome.wrong}; {outcome.failed}; {outcome.refused}",
        "Time of a reply, 99th percentile": duration(outcome.slow_seconds),
        "Longest wait for an edit to show": f"{duration(max(outcome.edit_seconds))}, of {len(outcome.edit_seconds)}",
        "Peak heap in each third of the run": ", ".join(f"{max(part) / 2**20:.0f}" for part in thirds) + " MiB",
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--connections", type=int, default=64)
    parser.add_argument("--seconds", type=int, default=60)
    args = parser.parse_args()

    with bench_on(args.binary, args.tree) as original:
        copy = shutil.copytree(original.tree, original.scratch / "tree", symlinks=True)
        bench = dataclasses.replace(original, tree=copy)
        files = files_under(copy)
        calls = draw_calls(copy, files, args.seed)
        # The pages of these files are not asked for, though searches find them.
        edited = [copy / call.path for call in calls[:EDITED_FILES]]
        bench.run(bench.binary, "index", copy)
        with bench.server() as server:
            answers = record_answers(bench, server, calls[EDITED_FILES:])
            one, many = (load(bench, server, answers, edited, count, args.seconds) for count in (1, args.connections))
    print(f"| Measure | 1 connection | {args.connections} connections | Ratio |\n|---|---|---|---|")
    for row, ((name, alone), crowded) in enumerate(zip(cells(one).items(), cells(many).values(), strict=True)):
        report(name, alone, crowded, "" if row else f"{many.per_second / one.per_second:.2f}")
    sys.exit(any(outcome.wrong or outcome.failed for outcome in (one, many)))


if __name__ == "__main__":
    main()
