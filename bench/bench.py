#!/usr/bin/env python3
"""Measure symtrail beside ripgrep, Google codesearch and Universal Ctags on any tree.

Every figure is a ratio to a peer in the same run. Patterns and names are drawn from the tree, and
each answer's number of lines is compared with ripgrep's. Use an idle Linux or macOS machine.
"""

import argparse
import contextlib
import http.client
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

PEERS = ("rg", "cindex", "csearch", "ctags")
SOURCE_ENDINGS = {".c", ".cc", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".kt", ".py", ".rb", ".rs", ".ts"}
CALL = re.compile(r"^\s+[^/*\"#\n]*?\b([A-Za-z_]\w{5,})\(", re.ASCII)
DRAWN_CALLS = 300


@dataclass(frozen=True)
class Call:
    path: str
    line: int
    name: str


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    lines: int


@dataclass(frozen=True)
class Bench:
    binary: Path
    tree: Path
    scratch: Path

    @property
    def environment(self) -> dict[str, str]:
        indexes = {"SYMTRAIL_INDEX": self.scratch / "symtrail", "CSEARCHINDEX": self.scratch / "csearch"}
        return os.environ | {name: str(path) for name, path in indexes.items()}

    def run(self, *command: str | Path) -> Run:
        began = time.perf_counter()
        quiet, pipe = subprocess.DEVNULL, subprocess.PIPE
        with subprocess.Popen(command, env=self.environment, cwd=self.scratch, stdout=pipe, stderr=quiet) as process:
            assert process.stdout is not None
            lines = process.stdout.read().count(b"\n")
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"failed: {' '.join(map(str, command))}")
        peak_unit = 1 if sys.platform == "darwin" else 1024
        return Run(time.perf_counter() - began, usage.ru_maxrss * peak_unit, lines)

    def typical(self, *command: str | Path) -> Run:
        return sorted((self.run(*command) for _ in range(3)), key=lambda run: run.seconds)[1]

    def ripgrep(self, pattern: str) -> Run:
        return self.typical("rg", "--no-config", "--hidden", "--glob=!.git", "-n", "-e", pattern, self.tree)

    @contextlib.contextmanager
    def server(self) -> Iterator[Callable[[str], tuple[float, bytes]]]:
        command = [str(self.binary), "serve", "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout is not None
                get = partial(timed_get, urllib.parse.urlsplit(process.stdout.readline().strip()).netloc)
                while json.loads(get("/api/progress")[1]) is not None:
                    time.sleep(0.1)
                yield get
            finally:
                process.terminate()


def timed_get(address: str, target: str) -> tuple[float, bytes]:
    began = time.perf_counter()
    with contextlib.closing(http.client.HTTPConnection(address)) as connection:
        connection.request("GET", target)
        reply = connection.getresponse()
        body = reply.read()
    if reply.status != http.client.OK:
        sys.exit(f"{target} gave status {reply.status}: {body[:200]!r}")
    return time.perf_counter() - began, body


def files_under(folder: Path) -> list[Path]:
    paths = (path for path in folder.rglob("*") if ".git" not in path.relative_to(folder).parts)
    return sorted(path for path in paths if path.is_file() and not path.is_symlink())


def draw_calls(tree: Path, files: Sequence[Path], seed: int) -> list[Call]:
    """One call from each of some files, all of different names, so that no cache can help."""
    chance = random.Random(seed)
    sources = [path for path in files if path.suffix in SOURCE_ENDINGS]
    calls: dict[str, Call] = {}
    for path in chance.sample(sources, len(sources)):
        lines = enumerate(path.read_bytes().decode("latin1").split("\n"), 1)
        found = [(number, match[1]) for number, line in lines if (match := CALL.match(line[:500]))]
        if found:
            number, name = chance.choice(found)
            calls[name] = Call(path.relative_to(tree).as_posix(), number, name)
        if len(calls) == DRAWN_CALLS:
            break
    if len(calls) < 6:
        sys.exit("the tree has too few source files to draw names from")
    return list(calls.values())


def report(measure: str, ours: str, peer: str, ratio: str) -> None:
    print(f"| {measure} | {ours} | {peer} | {ratio} |", flush=True)


def report_speed(measure: str, ours: float, peer: str, theirs: float) -> None:
    report(measure, duration(ours), f"{peer} {duration(theirs)}", f"{theirs / ours:.3g} times faster")


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def measure_build(bench: Bench, files: Sequence[Path]) -> None:
    bench.ripgrep("warm the page cache")
    theirs = bench.run("cindex", bench.tree).seconds
    theirs += bench.run("ctags", "-R", "--sort=no", "-f", bench.scratch / "tags", bench.tree).seconds
    ours = bench.run(bench.binary, "index", f"tree={bench.tree}")
    report_speed("Build", ours.seconds, "cindex, then ctags", theirs)
    report("Build memory", f"{ours.peak_bytes / 2**30:.2f} GiB", "", "")
    index, source = (
        sum(path.stat().st_size for path in paths) for paths in (files_under(bench.scratch / "symtrail"), files)
    )
    report(
        "Index, text included", f"{index / 2**20:.0f} MiB", f"source {source / 2**20:.0f} MiB", f"{index / source:.2f}"
    )


def measure_grep(bench: Bench, calls: Sequence[Call]) -> None:
    a, b, c, d, e, f = (call.name for call in calls[:6])
    patterns = [a, f"(?i){b}", rf"\b{c}\(", f"{d}|{e}", f"{f[:3]}.*{f[3:]}", "Xq", "[A-Z]{9}_[0-9]{3}", r"\S\s{4,}$"]
    over_ripgrep, over_csearch = [], []
    for pattern in patterns:
        scan = bench.ripgrep(pattern)
        csearch = bench.typical("csearch", "-n", "--", pattern)
        ours = bench.typical(bench.binary, "grep", "--no-refresh", "-e", pattern)
        over_ripgrep.append((ours.seconds, scan.seconds))
        over_csearch.append((ours.seconds, csearch.seconds))
        print(f"{pattern}: {ours.lines} lines; rg {scan.lines}, csearch {csearch.lines}", file=sys.stderr)
    for peer, pairs in (("ripgrep", over_ripgrep), ("csearch", over_csearch)):
        mean_ours, mean_theirs = (statistics.geometric_mean(times) for times in zip(*pairs, strict=True))
        report_speed("`grep --no-refresh`, geometric mean", mean_ours, peer, mean_theirs)
    worst_ours, worst_theirs = min(over_ripgrep, key=lambda pair: pair[1] / pair[0])
    report_speed("`grep --no-refresh`, worst pattern", worst_ours, "ripgrep", worst_theirs)
    fresh = bench.typical(bench.binary, "grep", "-e", a).seconds
    report_speed("`grep`, with its look for edits", fresh, "ripgrep", over_ripgrep[0][1])


def measure_server(bench: Bench, calls: Sequence[Call]) -> None:
    scan = bench.ripgrep(calls[0].name).seconds
    quote = urllib.parse.quote
    targets = {
        "First page of a name": [f"/api/search?query={call.name}" for call in calls[0::3]],
        "First page of `refs:`": [f"/api/search?query=refs:{call.name}" for call in calls[1::3]],
        "`/api/def` at a call": [f"/api/def?target=tree/{quote(c.path)}:{c.line}:{c.name}" for c in calls[2::3]],
        "File page": [f"/xref/tree/{quote(call.path)}" for call in calls[::10]],
    }
    with bench.server() as get:
        for measure, pages in targets.items():
            times = sorted(get(page)[0] for page in pages)
            report_speed(f"{measure}, median", statistics.median(times), "a ripgrep scan", scan)
            report_speed(f"{measure}, 95th percentile", times[len(times) * 95 // 100], "a ripgrep scan", scan)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--binary", type=Path, default=Path("target/release/symtrail"))
    parser.add_argument("--seed", type=int, default=1, help="another seed draws other names")
    args = parser.parse_args()
    if missing := [program for program in (*PEERS, str(args.binary)) if not shutil.which(program)]:
        parser.error(f"cannot find {', '.join(missing)}")

    tree = args.tree.resolve()
    files = files_under(tree)
    calls = draw_calls(tree, files, args.seed)
    print("| Measure | symtrail | Peer | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="symtrail-bench-") as scratch:
        bench = Bench(args.binary.resolve(), tree, Path(scratch))
        measure_build(bench, files)
        measure_grep(bench, calls)
        measure_server(bench, calls)


if __name__ == "__main__":
    main()
