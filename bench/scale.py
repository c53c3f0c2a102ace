#!/usr/bin/env python3
"""Measure how symtrail grows: from a tree to a much bigger one, or from one project to the same files as many.

Every figure is a ratio to the first of the two in the same run. Use an idle Linux machine.
"""

import collections
import random
import shutil
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Run, arguments, bench_on, draw_calls, duration, evict, files_under, report, size_of


@dataclass(frozen=True)
class Figures:
    files: int
    source_bytes: int
    index_bytes: int
    build: Run
    pages: list[float]
    home: float
    stored_grep: float
    fresh_grep: float


def measure(bench: Bench, files: list[Path], seed: int, *sources: str | Path) -> Figures:
    names = [call.name for call in draw_calls(bench.tree, files, seed)]
    # A big tree does not stay in the page cache, so both builds start cold.
    evict(files)
    build = bench.run(bench.binary, "index", *sources)
    with bench.server() as server:
        pages = sorted(server.get(f"/api/search?query={name}")[0] for name in names)
        home = statistics.median(server.get("/")[0] for _ in range(5))
    bench.settle()
    stored = statistics.median(bench.run(bench.binary, "grep", "--no-refresh", name).seconds for name in names[:21])
    fresh = statistics.median(bench.run(bench.binary, "grep", name).seconds for name in names[:21])
    index_bytes = size_of(files_under(bench.scratch / "symtrail"))
    return Figures(len(files), size_of(files), index_bytes, build, pages, home, stored, fresh)


def copy_small_projects(bench: Bench, files: list[Path], count: int, seed: int) -> Path:
    """A folder with copies of folders that have no subfolders."""
    by_folder = collections.defaultdict(list)
    for path in files:
        by_folder[path.parent].append(path)
    parents = {parent for folder in by_folder for parent in folder.parents}
    leaves = sorted(by_folder.keys() - parents)
    if len(leaves) < count:
        sys.exit(f"the tree has only {len(leaves)} folders without subfolders")
    root, chosen = bench.scratch / "projects", random.Random(seed).sample(leaves, count)
    root.mkdir()
    for number, folder in enumerate(chosen):
        shutil.copytree(folder, root / f"project{number}", symlinks=True)
    return root


def compare(first: Figures, second: Figures) -> None:
    def gibibytes(count: float) -> str:
        return f"{count / 2**30:.2f} GiB"

    def values(figures: Figures) -> list[float]:
        sizes = [figures.files, figures.source_bytes, figures.index_bytes, figures.build.peak_bytes]
        pages = [statistics.median(figures.pages), figures.pages[len(figures.pages) * 95 // 100]]
        return [*sizes, figures.build.seconds, *pages, figures.home, figures.stored_grep, figures.fresh_grep]

    sizes = ["Source", "Index", "Build memory"]
    times = ["Build", "First page, median", "First page, 95th percentile", "Home page", "`grep --no-refresh`", "`grep`"]
    for name, small, big in zip(["Files", *sizes, *times], values(first), values(second), strict=True):
        show = gibibytes if name in sizes else duration if name in times else "{:,}".format
        report(name, show(small), show(big), f"{big / small:.2f}")


def main() -> None:
    parser = arguments(__doc__)
    other = parser.add_mutually_exclusive_group(required=True)
    other.add_argument("--big", type=Path, metavar="TREE", help="a bigger tree, indexed as one project")
    other.add_argument("--projects", type=int, metavar="COUNT", help="this many of the tree's folders, as projects")
    args = parser.parse_args()

    def figures(tree: Path, *options: str) -> Figures:
        with bench_on(args.binary, tree) as bench:
            return measure(bench, files_under(bench.tree), args.seed, *options, bench.tree)

    if args.big:
        first, second, heads = figures(args.tree), figures(args.big), "The tree | The big tree"
    else:
        with bench_on(args.binary, args.tree) as whole:
            root = copy_small_projects(whole, files_under(whole.tree), args.projects, args.seed)
            first, second, heads = figures(root), figures(root, "--source-root"), "As one project | As many"
    print(f"| Measure | {heads} | Ratio |\n|---|---|---|---|")
    compare(first, second)


if __name__ == "__main__":
    main()
