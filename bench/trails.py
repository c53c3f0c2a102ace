#!/usr/bin/env python3
"""Time `callers` of functions that are called through tables, and `path`, beside a ripgrep scan of a C tree.

The functions are drawn from the tree's designated initialisers. Use an idle Linux or macOS machine.
"""

import random
import re
import shutil
import statistics
from collections.abc import Sequence
from pathlib import Path

from harness import Bench, arguments, bench_on, duration, files_under, report

DRAWN_FUNCTIONS = 100
STORE = re.compile(r"^\s*\.\w+\s*=\s*(\w+),$", re.MULTILINE)


def draw_stored_functions(tree: Path, files: Sequence[Path], seed: int) -> list[str]:
    """Targets, one from each of some files: a function that the file defines and stores in a field."""
    chance = random.Random(seed)
    sources = [path for path in files if path.suffix == ".c"]
    targets: list[str] = []
    for path in chance.sample(sources, len(sources)):
        text = path.read_bytes().decode("latin1")
        defined = set(re.findall(r"^\w[^\n;=]*?\b(\w+)\(", text, re.MULTILINE))
        if stores := [store for store in STORE.finditer(text) if store[1] in defined]:
            store = chance.choice(stores)
            line = text.count("\n", 0, store.start(1)) + 1
            targets.append(f"tree/{path.relative_to(tree).as_posix()}:{line}:{store[1]}")
        if len(targets) == DRAWN_FUNCTIONS:
            break
    return targets


def report_scans(measure: str, ours: float, scan: float, target: str) -> None:
    report(measure, duration(ours), f"a ripgrep scan {duration(scan)}", f"{ours / scan:.2f} (target: {target})")


def measure(bench: Bench, seed: int, start: str, end: str) -> None:
    bench.run(bench.binary, "index", f"tree={bench.tree}")
    bench.settle()
    scan = bench.ripgrep(end).seconds
    targets = draw_stored_functions(bench.tree, files_under(bench.tree), seed)
    # Status 2 is an answer that says what it could not follow.
    times = sorted(bench.run(bench.binary, "callers", target, statuses=(0, 1, 2)).seconds for target in targets)
    report_scans("`callers` of a stored function, median", statistics.median(times), scan, "under 0.5")
    report_scans("The same, 95th percentile", times[len(times) * 95 // 100], scan, "none")
    chains = bench.run(bench.binary, "path", start, end, statuses=(0,))
    report_scans(f"`path {start} {end}`", chains.seconds, scan, "under 2")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--path", nargs=2, default=["ksys_read", "ext4_file_read_iter"], metavar=("FROM", "TO"))
    args = parser.parse_args()
    if missing := [program for program in ("rg", str(args.binary)) if not shutil.which(program)]:
        parser.error(f"cannot find {', '.join(missing)}")
    print("| Measure | symtrail | Peer | Ratio |\n|---|---|---|---|")
    with bench_on(args.binary, args.tree) as bench:
        measure(bench, args.seed, *args.path)


if __name__ == "__main__":
    main()
