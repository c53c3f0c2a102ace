#!/usr/bin/env python3
"""Measure what history costs, on a generated repository, beside the bare git commands.

Each first page is asked of a new server, so that no cache can help. Use an idle Linux or macOS machine.
"""

import argparse
import dataclasses
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, duration, report

FILES = 2000
LINES = 300
PAGE_ROWS = 25
ROUNDS = 5
FIRST_SECOND = 1_400_000_000

# Files are edited at random, so this one has about one commit in FILES.
SUBJECT = "d7/f7.c"


def data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


def commit_stream(commits: int, seed: int) -> Iterator[str]:
    """For `git fast-import`. The first commit adds every file, and each later one changes a line in one."""
    chance = random.Random(seed)

    def line() -> str:
        return f"int v{chance.getrandbits(40):x};\n"

    files = {f"d{number % 40}/f{number}.c": [line() for _ in range(LINES)] for number in range(FILES)}
    paths = list(files)
    for number in range(commits):
        changed = [chance.choice(paths)] if number else paths
        author = f"Author {number % 50} <a{number % 50}@example.invalid> {FIRST_SECOND + number * 600} +0000"
        yield f"commit refs/heads/main\ncommitter {author}\n{data(f'Change number {number}.')}"
        for path in changed:
            files[path][chance.randrange(LINES)] = line()
            yield f"M 100644 inline {path}\n{data(''.join(files[path]))}"


def generate(tree: Path, commits: int, seed: int) -> None:
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", tree], check=True)
    with subprocess.Popen(["git", "-C", tree, "fast-import", "--quiet"], stdin=subprocess.PIPE) as importer:
        assert importer.stdin is not None
        importer.stdin.writelines(part.encode() for part in commit_stream(commits, seed))
    # fast-import packs badly, which would slow git and flatter the ratios.
    subprocess.run(["git", "-C", tree, "repack", "-adfq"], check=True)
    subprocess.run(["git", "-C", tree, "checkout", "--quiet", "main"], check=True)


def report_share(measure: str, ours: float, peer: str, theirs: float, target: str) -> None:
    report(measure, duration(ours), f"{peer} {duration(theirs)}", f"{ours / theirs:.3g} (target: {target})")


def build_seconds(bench: Bench) -> float:
    shutil.rmtree(bench.environment["SYMTRAIL_INDEX"], ignore_errors=True)
    return bench.run(bench.binary, "index", f"tree={bench.tree}").seconds


def measure_build(bench: Bench) -> None:
    plain = dataclasses.replace(bench, tree=bench.scratch / "plain")
    shutil.copytree(bench.tree, plain.tree, ignore=shutil.ignore_patterns(".git"))
    rounds = [(build_seconds(plain), build_seconds(bench)) for _ in range(ROUNDS)]
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    report_share("`index`", ours, "the same files without git", theirs, "at most 1.2")


def measure_page(bench: Bench, measure: str, target: str, *git: str) -> None:
    rounds = []
    for _ in range(ROUNDS):
        bare = bench.run("git", "-C", bench.tree, *git).seconds
        with bench.server() as server:
            rounds.append((bare, server.get(target)[0], server.get(target)[0]))
    theirs, first, repeated = map(statistics.median, zip(*rounds, strict=True))
    report_share(f"{measure}, first", first, f"git {git[0]}", theirs, "at most 1.3")
    report_share(f"{measure}, repeated", repeated, f"git {git[0]}", theirs, "under 0.1")


def measure_search(bench: Bench) -> None:
    """The match is near the oldest commit, so the changes of all the others are read too."""
    theirs = bench.run("git", "-C", bench.tree, "log", "--name-status", "-M").seconds
    for measure in ("first", "repeated"):
        ours = bench.run(bench.binary, "search", 'hist:"number 1."').seconds
        report_share(f"`hist:`, {measure}", ours, "git log --name-status", theirs, "none")


def measure_pickaxe(bench: Bench) -> None:
    """The text is a name from the middle of history, and all commits are searched for it."""
    patch = subprocess.check_output(
        ["git", "-C", bench.tree, "log", "--skip=20", "-1", "-p", "-U0", "--", SUBJECT], text=True
    )
    name = patch.split()[-1].rstrip(";")
    for option in ("-S", "-G"):
        theirs = bench.typical("git", "-C", bench.tree, "log", "--oneline", option, name)
        for measure, target in (("first", "at most 0.7"), ("repeated", "under 0.05")):
            ours = bench.run(bench.binary, "log", option, name)
            if ours.lines != theirs.lines:
                sys.exit(f"log {option} found {ours.lines} commits, and git {theirs.lines}")
            report_share(
                f"`log {option}`, {measure}",
                ours.seconds,
                f"git log {option}",
                theirs.seconds,
                target if option == "-S" else "none",
            )
        shutil.rmtree(Path(bench.environment["SYMTRAIL_INDEX"], "cache"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=100_000)
    parser.add_argument("--binary", type=Path, default=Path("target/release/symtrail"))
    parser.add_argument("--seed", type=int, default=1, help="another seed makes other edits")
    args = parser.parse_args()
    if missing := [program for program in ("git", str(args.binary)) if not shutil.which(program)]:
        parser.error(f"cannot find {', '.join(missing)}")

    with tempfile.TemporaryDirectory(prefix="symtrail-bench-") as scratch:
        bench = Bench(args.binary.resolve(), Path(scratch) / "tree", Path(scratch))
        generate(bench.tree, args.commits, args.seed)
        print("| Measure | symtrail | Peer | Ratio |\n|---|---|---|---|")
        measure_build(bench)
        log = ("log", "--follow", f"-{PAGE_ROWS}", "--", SUBJECT)
        measure_page(bench, "A file's log", f"/history/tree/{SUBJECT}", *log)
        measure_page(bench, "A blame", f"/xref/tree/{SUBJECT}?a=true", "blame", "--", SUBJECT)
        measure_pickaxe(bench)
        measure_search(bench)


if __name__ == "__main__":
    main()
