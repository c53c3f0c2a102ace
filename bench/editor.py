#!/usr/bin/env python3
"""Time the language server: from no index to a first definition, and a definition after each keystroke in a big file.

Use an idle Linux machine.
"""

import dataclasses
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from harness import (
    CALL,
    SOURCE_ENDINGS,
    Bench,
    arguments,
    bench_on,
    draw_calls,
    duration,
    files_under,
    messages,
    report,
    send,
)

BIG_FILE_LINES = 10_000
KEYSTROKES = 200


class Editor:
    def __init__(self, process: subprocess.Popen[bytes], tree: Path) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.input, self.replies = process.stdin, messages(process.stdout)
        self.ask("initialize", rootUri=tree.as_uri(), capabilities={"general": {"positionEncodings": ["utf-32"]}})
        self.tell("initialized")

    def tell(self, method: str, **params: object) -> None:
        send(self.input, method=method, params=params)

    def ask(self, method: str, **params: object) -> list[dict[str, Any]]:
        send(self.input, id=1, method=method, params=params)
        return list(next(message for message in self.replies if "method" not in message)["result"] or [])

    def open(self, path: Path) -> list[str]:
        text = path.read_text(errors="replace")
        self.tell("textDocument/didOpen", textDocument={"uri": path.as_uri(), "text": text})
        return text.split("\n")

    def definitions(self, path: Path, line: int, character: int) -> list[str]:
        position = {"line": line, "character": character}
        rows = self.ask("textDocument/definition", textDocument={"uri": path.as_uri()}, position=position)
        return [f"{row['uri']}:{row['range']['start']['line'] + 1}" for row in rows]


def call_into_another_file(bench: Bench, files: list[Path], seed: int) -> tuple[Path, int, str, str]:
    """A call, and the place that `def` gives for it with a whole index."""
    for call in draw_calls(bench.tree, files, seed):
        command = [str(bench.binary), "def", f"tree/{call.path}:{call.line}:{call.name}"]
        rows = subprocess.run(command, env=bench.environment, cwd="/", capture_output=True, text=True, check=False)
        path, _, rest = rows.stdout.partition(":")
        if path and Path(path) != bench.tree / call.path:
            return bench.tree / call.path, call.line - 1, call.name, f"{Path(path).as_uri()}:{rest.split(':')[0]}"
    sys.exit("no call leads into another file")


def type_and_ask(editor: Editor, path: Path, seed: int) -> list[float]:
    """Each keystroke adds to the end of a line with a call, and that call's definition is then asked for."""
    lines, chance, times = editor.open(path), random.Random(seed), []
    calls = [(number, match.start(1)) for number, line in enumerate(lines) if (match := CALL.match(line[:500]))]
    for line, character in chance.choices(calls, k=KEYSTROKES):
        end = {"line": line, "character": len(lines[line])}
        began = time.perf_counter()
        change = {"range": {"start": end, "end": end}, "text": " "}
        editor.tell("textDocument/didChange", textDocument={"uri": path.as_uri()}, contentChanges=[change])
        editor.definitions(path, line, character)
        times.append(time.perf_counter() - began)
    return sorted(times)


def main() -> None:
    args = arguments(__doc__).parse_args()
    print("| Measure | symtrail | Peer | Ratio |\n|---|---|---|---|")
    with bench_on(args.binary, args.tree) as bench:
        files, scan = files_under(bench.tree), bench.ripgrep("warm the page cache").seconds
        build = bench.run(bench.binary, "index", f"tree={bench.tree}").seconds
        path, line, name, expected = call_into_another_file(bench, files, args.seed)
        sources = [it for it in files if it.suffix in SOURCE_ENDINGS and "test" not in it.as_posix()]
        big = min(sources, key=lambda it: abs(it.read_bytes().count(b"\n") - BIG_FILE_LINES))

        fresh = dataclasses.replace(bench, scratch=bench.scratch / "fresh")
        fresh.scratch.mkdir()
        began, pipe = time.perf_counter(), subprocess.PIPE
        with subprocess.Popen([str(bench.binary), "lsp"], env=fresh.environment, stdin=pipe, stdout=pipe) as process:
            editor = Editor(process, bench.tree)
            character = editor.open(path)[line].index(name + "(")
            while editor.definitions(path, line, character)[:1] != [expected]:
                time.sleep(0.05)
            first = time.perf_counter() - began
            ratio = f"{first / build:.2f} (target: at most 1.5)"
            report(
                "From no index to a definition in another file", duration(first), f"`index` {duration(build)}", ratio
            )
            editor.definitions(path, line, character)
            fresh.settle()
            times = type_and_ask(editor, big, args.seed)
        print(f"The big file is {big}.", file=sys.stderr)
        for measure, seconds in (
            ("median", times[len(times) // 2]),
            ("95th percentile", times[len(times) * 95 // 100]),
        ):
            peer = f"a ripgrep scan {duration(scan)}"
            report(f"A definition after a keystroke, {measure}", duration(seconds), peer, f"1/{scan / seconds:.0f}")


if __name__ == "__main__":
    main()
