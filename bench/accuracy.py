#!/usr/bin/env python3
"""Compare `def`, with no build, to what a compiler's language server says about names drawn from a tree.

    accuracy.py TREE .go gopls
    accuracy.py TREE .py pyright-langserver --stdio

A name counts if the server leads it somewhere else. `def` is right if its first row is on one of the server's lines,
or in the file that the server gives for a module. With --scan, `def` is also timed beside a ripgrep scan of that tree.
"""

import argparse
import contextlib
import json
import random
import re
import statistics
import subprocess
import sys
import time
import urllib.parse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness import Server, arguments, bench_on, duration, files_under, messages, send

LANGUAGE_IDS = {".c": "c", ".go": "go", ".java": "java", ".py": "python", ".rs": "rust", ".ts": "typescript"}
# Comments and strings are matched first, so that the words in them are passed over.
TOKEN = re.compile(r'//.*|/\*[\s\S]*?\*/|"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|(?<![\w\'])([A-Za-z_]\w*)', re.ASCII)
# A server may lead a keyword somewhere, but symtrail does not link one.
KEYWORDS = frozenset(
    "self Self super this crate new return break continue case default const func function constructor override "  # noqa: SIM905
    "import export async await yield static class interface readonly private protected public get set for range if "
    "else goto select switch auto".split()
)
DRAWN_IN_LARGEST = 100


@dataclass(frozen=True)
class Name:
    path: Path
    line: int
    column: int
    text: str


@dataclass(frozen=True)
class Outcome:
    is_outside: bool
    is_in_other_file: bool
    is_right: bool
    is_sure: bool
    seconds: float


class LanguageServer:
    def __init__(self, process: "subprocess.Popen[bytes]", tree: Path) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.input, self.output, self.asked = process.stdin, messages(process.stdout), 0
        self.opened: set[Path] = set()
        folders = [{"uri": tree.as_uri(), "name": tree.name}]
        self.ask("initialize", processId=None, rootUri=tree.as_uri(), workspaceFolders=folders, capabilities={})
        send(self.input, method="initialized", params={})

    def ask(self, method: str, **params: object) -> Any:  # noqa: ANN401
        self.asked += 1
        send(self.input, id=self.asked, method=method, params=params)
        for message in self.output:
            if "method" not in message and message["id"] == self.asked:
                return message.get("result")
            if "method" in message and "id" in message:
                send(self.input, id=message["id"], result=None)
        sys.exit("the language server ended")

    def definitions(self, name: Name) -> list[tuple[Path | None, int]]:
        """The file and the line of each. One in an archive has no file."""
        uri = name.path.as_uri()
        if name.path not in self.opened:
            self.opened.add(name.path)
            language = LANGUAGE_IDS.get(name.path.suffix, "cpp")
            document = {"uri": uri, "languageId": language, "version": 1, "text": name.path.read_text()}
            send(self.input, method="textDocument/didOpen", params={"textDocument": document})
        position = {"line": name.line - 1, "character": name.column - 1}
        found = self.ask("textDocument/definition", textDocument={"uri": uri}, position=position) or []
        places = [
            (urllib.parse.urlsplit(it["uri"]), it["range"]) for it in (found if isinstance(found, list) else [found])
        ]
        return [
            (Path(urllib.parse.unquote(url.path)) if url.scheme == "file" else None, span["start"]["line"] + 1)
            for url, span in places
        ]


@contextlib.contextmanager
def language_server(command: Sequence[str], tree: Path) -> Iterator[LanguageServer]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=tree, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        try:
            yield LanguageServer(process, tree)
        finally:
            process.kill()


def names_in(path: Path) -> Iterator[Name]:
    """Lines beyond ASCII are left out, since the two count their columns differently."""
    text = path.read_text(errors="replace")
    line, line_start, counted = 1, 0, 0
    for token in TOKEN.finditer(text):
        if token[1] and token[1] not in KEYWORDS:
            line += text.count("\n", counted, token.start())
            line_start = max(line_start, text.rfind("\n", counted, token.start()) + 1)
            counted = token.start()
            if text[line_start : token.start()].isascii():
                yield Name(path, line, token.start() - line_start + 1, token[1])


def ask_def(server: Server, tree: Path, name: Name) -> tuple[float, list[dict[str, Any]]]:
    target = f"tree/{name.path.relative_to(tree).as_posix()}:{name.line}:{name.column}"
    seconds, body = server.get("/api/def?" + urllib.parse.urlencode({"target": target}))
    return seconds, json.loads(body)["results"]


def judge(server: Server, compiler: LanguageServer, tree: Path, name: Name) -> Outcome | None:
    wanted = compiler.definitions(name)
    if not wanted or (name.path, name.line) in wanted:
        return None
    inside = [(path, line) for path, line in wanted if path and path.is_relative_to(tree)]
    seconds, rows = ask_def(server, tree, name)

    def is_wanted(row: dict[str, Any]) -> bool:
        path = tree / row["path"]
        if row["kind"] in ("file", "module", "namespace"):
            # A server may lead a package to its import, or to any of its files.
            return any(it.parent == path.parent or it == name.path for it, _ in inside)
        return (path, row["line"]) in inside

    is_right = bool(rows) and is_wanted(rows[0]) if inside else not rows
    if not is_right and inside and all(it == name.path for it, _ in inside) and not rows and is_imported(name, inside):
        return Outcome(is_outside=True, is_in_other_file=False, is_right=True, is_sure=False, seconds=seconds)
    is_sure = bool(rows) and rows[0]["precision"] == "scope"
    if not is_right:
        print(f"{name.path}:{name.line}:{name.column}: {name.text}: wanted {wanted[0]}", file=sys.stderr)
    return Outcome(not inside, any(it != name.path for it, _ in inside), is_right, is_sure, seconds)


def is_imported(name: Name, places: Sequence[tuple[Path, int]]) -> bool:
    """Whether the server stopped at the import of a library, as it does for one that is not installed."""
    lines = name.path.read_text().split("\n")
    return any(re.match(r'\s*(import\b|from\b|(\w+ )?")', lines[line - 1]) for _, line in places)


def share(outcomes: Sequence[Outcome]) -> str:
    return f"{100 * statistics.fmean(it.is_right for it in outcomes):.1f}% of {len(outcomes)}" if outcomes else "none"


def slow_end(seconds: Sequence[float]) -> float:
    return statistics.quantiles(seconds, n=20)[-1]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--names", type=int, default=1000, help="how many names that lead inside the tree to judge")
    parser.add_argument("--under", default=".", help="the folder to draw names from")
    parser.add_argument("--wait", type=float, default=30, help="the seconds that the server gets to read the tree")
    parser.add_argument("--scan", type=Path, help="the tree that ripgrep scans")
    parser.add_argument("extension")
    parser.add_argument("server", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    tree, chance = options.tree.resolve(), random.Random(options.seed)
    files = [path for path in files_under(tree / options.under) if path.suffix == options.extension]
    names = [name for path in files for name in names_in(path)]
    chance.shuffle(names)

    with bench_on(options.binary, tree) as bench, language_server(options.server, tree) as compiler:
        bench.run(bench.binary, "index", f"tree={tree}")
        compiler.definitions(names[0])
        time.sleep(options.wait)
        with bench.server() as server:
            outcomes: list[Outcome] = []
            inside: list[Outcome] = []
            while names and len(inside) < options.names:
                if outcome := judge(server, compiler, tree, names.pop()):
                    outcomes.append(outcome)
                    inside += [outcome] * (not outcome.is_outside)
            largest = list(names_in(max(files, key=lambda path: path.stat().st_size)))
            in_largest = [ask_def(server, tree, name)[0] for name in chance.choices(largest, k=DRAWN_IN_LARGEST)]
        times = [slow_end([it.seconds for it in outcomes]), slow_end(in_largest)]
        scan = options.scan and replace(bench, tree=options.scan.resolve()).ripgrep("a name that no file has").seconds
    cells = [
        share(inside),
        share([it for it in inside if it.is_in_other_file]),
        share([it for it in outcomes if it.is_sure]),
        share([it for it in outcomes if it.is_outside]),
        *(f"1/{scan / it:.0f}" if scan else duration(it) for it in times),
    ]
    print("| Tree | Right | In another file | Right when sure | A library's, unanswered | p95 | In the largest file |")
    print(f"| {tree.name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
