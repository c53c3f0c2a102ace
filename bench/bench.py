#!/usr/bin/env python3
"""Measure symtrail beside ripgrep, Google codesearch and Universal Ctags on any tree.

Every figure is a ratio to a peer in the same run. Patterns and names are drawn from the tree, and
each answer's number of lines is compared with ripgrep's. Use an idle Linux or macOS machine.
With --compile-commands it measures only the parsing of units, beside clangd's background indexer.
"""

import fnmatch
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
import urllib.parse
from collections.abc import Sequence
from pathlib import Path

from harness import (
    PEAK_UNIT,
    THREADS,
    Bench,
    Call,
    Run,
    arguments,
    bench_on,
    draw_calls,
    duration,
    files_under,
    messages,
    report,
    report_speed,
    send,
    size_of,
)

PEERS = ("rg", "cindex", "csearch", "ctags")
CLANGD = "clangd-19"


def measure_build(bench: Bench, files: Sequence[Path]) -> None:
    bench.ripgrep("warm the page cache")
    theirs = bench.run("cindex", bench.tree).seconds
    theirs += bench.run("ctags", "-R", "--sort=no", "-f", bench.scratch / "tags", bench.tree).seconds
    ours = bench.run(bench.binary, "index", f"tree={bench.tree}")
    report_speed("Build", ours.seconds, "cindex, then ctags", theirs)
    report("Build memory", f"{ours.peak_bytes / 2**30:.2f} GiB", "", "")
    index, source = size_of(files_under(bench.scratch / "symtrail")), size_of(files)
    report(
        "Index, text included", f"{index / 2**20:.0f} MiB", f"source {source / 2**20:.0f} MiB", f"{index / source:.2f}"
    )


def measure_grep(bench: Bench, calls: Sequence[Call]) -> None:
    a, b, c, d, e, f = (call.name for call in calls[:6])
    patterns = [a, f"(?i){b}", rf"\b{c}\(", f"{d}|{e}", f"{f[:3]}.*{f[3:]}", "Xq", "[A-Z]{9}_[0-9]{3}", r"\S\s{4,}$"]
    over_ripgrep, over_csearch, as_ripgrep = [], [], []
    bench.settle()
    for pattern in patterns:
        scan = bench.ripgrep(pattern)
        csearch = bench.typical("csearch", "-n", "--", pattern)
        ours = bench.typical(bench.binary, "grep", "-e", pattern)
        over_ripgrep.append((ours.seconds, scan.seconds))
        over_csearch.append((ours.seconds, csearch.seconds))
        in_its_place = bench.ripgrep(pattern, is_ours=True)
        as_ripgrep.append((in_its_place.seconds, scan.seconds))
        print(
            f"{pattern}: {ours.lines} and {in_its_place.lines} lines; rg {scan.lines}, csearch {csearch.lines}",
            file=sys.stderr,
        )
    rows = (("grep", "ripgrep", over_ripgrep), ("grep", "csearch", over_csearch), ("rg", "ripgrep", as_ripgrep))
    for command, peer, pairs in rows:
        mean_ours, mean_theirs = (statistics.geometric_mean(times) for times in zip(*pairs, strict=True))
        report_speed(f"`{command}`, geometric mean", mean_ours, peer, mean_theirs)
    worst_ours, worst_theirs = min(over_ripgrep, key=lambda pair: pair[1] / pair[0])
    report_speed("`grep`, worst pattern", worst_ours, "ripgrep", worst_theirs)
    report_speed("`grep` for a name", over_ripgrep[0][0], "ripgrep", over_ripgrep[0][1])
    alone = bench.typical("env", "SYMTRAIL_DAEMON=never", bench.binary, "grep", "-e", a).seconds
    report_speed("The same, with no daemon", alone, "ripgrep", over_ripgrep[0][1])
    starts = ([bench.binary, "--version"], ["csearch", "-h"])
    ours_start, their_start = (
        statistics.median(bench.run(*it, statuses=(0, 2)).seconds for _ in range(99)) for it in starts
    )
    report_speed("Starting the process", ours_start, "csearch", their_start)


def measure_server(bench: Bench, calls: Sequence[Call]) -> None:
    scan = bench.ripgrep(calls[0].name).seconds
    quote = urllib.parse.quote
    targets = {
        "First page of a name": [f"/api/search?query={call.name}" for call in calls[0::3]],
        "First page of `refs:`": [f"/api/search?query=refs:{call.name}" for call in calls[1::3]],
        "`/api/def` at a call": [f"/api/def?target=tree/{quote(c.path)}:{c.line}:{c.name}" for c in calls[2::3]],
        "File page": [f"/xref/tree/{quote(call.path)}" for call in calls[::10]],
    }
    with bench.server() as server:
        for measure, pages in targets.items():
            times = sorted(server.get(page)[0] for page in pages)
            report_speed(f"{measure}, median", statistics.median(times), "a ripgrep scan", scan)
            report_speed(f"{measure}, 95th percentile", times[len(times) * 95 // 100], "a ripgrep scan", scan)


def copy_units(bench: Bench, database: Path, globs: Sequence[str]) -> tuple[Path, int]:
    """Both indexers get a database of just these units, in a folder where clangd may write."""

    def is_wanted(entry: dict[str, str]) -> bool:
        unit = Path(entry["directory"], entry["file"]).resolve()
        return unit.is_relative_to(bench.tree) and any(
            fnmatch.fnmatch(unit.relative_to(bench.tree).as_posix(), glob) for glob in globs
        )

    entries = [entry for entry in json.loads(database.read_bytes()) if is_wanted(entry)]
    if not entries:
        sys.exit("no unit of the tree matches --units")
    copy = bench.scratch / "compile_commands.json"
    copy.write_text(json.dumps(entries))
    return copy, len(entries)


def index_with_clangd(bench: Bench) -> Run:
    options = ["--background-index", "--background-index-priority=normal", "--enable-config=false", f"-j={THREADS}"]
    command = [CLANGD, *options, f"--compile-commands-dir={bench.scratch}"]
    # Opening any file makes clangd load the database, and an empty one costs it nothing else.
    empty = {"uri": (bench.scratch / "empty.cpp").as_uri(), "languageId": "cpp", "version": 1, "text": ""}
    began = time.perf_counter()
    quiet, pipe = subprocess.DEVNULL, subprocess.PIPE
    with subprocess.Popen(command, env=bench.environment, stdin=pipe, stdout=pipe, stderr=quiet) as process:
        assert process.stdin is not None
        assert process.stdout is not None
        send(process.stdin, id=0, method="initialize", params={"capabilities": {"window": {"workDoneProgress": True}}})
        send(process.stdin, method="textDocument/didOpen", params={"textDocument": empty})
        for message in messages(process.stdout):
            if message.get("method") == "window/workDoneProgress/create":
                send(process.stdin, id=message["id"], result=None)
            elif message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
                seconds = time.perf_counter() - began
                process.kill()
                return Run(seconds, os.wait4(process.pid, 0)[2].ru_maxrss * PEAK_UNIT, 0)
    sys.exit("clangd ended before its index was done")


def measure_units(bench: Bench, database: Path, globs: Sequence[str]) -> None:
    copy, units = copy_units(bench, database, globs)
    # clangd has no text index to build, so ours is not timed.
    bench.run(bench.binary, "index", f"tree={bench.tree}", "--generated", database.parent)
    ours = bench.run(bench.binary, "index", "--compile-commands", copy)
    theirs = index_with_clangd(bench)
    times = duration(ours.seconds), f"clangd {duration(theirs.seconds)}"
    report(f"Units: {units}, on {THREADS} threads", *times, f"{ours.seconds / theirs.seconds:.2f} of the time")
    peaks = f"{ours.peak_bytes / 2**30:.2f} GiB", f"clangd {theirs.peak_bytes / 2**30:.2f} GiB"
    report("Peak memory of the largest process, workers included", *peaks, "")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--compile-commands", type=Path, metavar="FILE")
    parser.add_argument("--units", action="append", metavar="GLOB", help="matches a unit's whole path in the tree")
    args = parser.parse_args()
    peers = (CLANGD,) if args.compile_commands else PEERS
    if missing := [program for program in (*peers, str(args.binary)) if not shutil.which(program)]:
        parser.error(f"cannot find {', '.join(missing)}")

    print("| Measure | symtrail | Peer | Ratio |\n|---|---|---|---|")
    with bench_on(args.binary, args.tree) as bench:
        if args.compile_commands:
            measure_units(bench, args.compile_commands.resolve(), args.units or ["*"])
            return
        files = files_under(bench.tree)
        calls = draw_calls(bench.tree, files, args.seed)
        measure_build(bench, files)
        measure_grep(bench, calls)
        measure_server(bench, calls)


if __name__ == "__main__":
    main()
