#!/usr/bin/env python3
"""Measure a first page through the front of a cluster beside that of one index, and the front's cost for each shard.

The first two shards are TREE and OTHER. Then folders of TREE make up to 32 shards. All runs on this machine, with a
folder as the store and a real `nats-server` on loopback.
"""

import json
import os
import random
import shutil
import socket
import statistics
import subprocess
import time
import urllib.parse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness import Bench, Server, arguments, bench_on, draw_calls, duration, files_under, report, size_of

SHARD_COUNTS = (1, 2, 4, 8, 16, 32)
FOLDER_BYTES = range(3 << 20, 30 << 20)
COMMON_WORDS = ("return", "const", "include", "static", "void")
REQUESTS = 1000


@contextmanager
def running(*command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def tables(trees: list[Path]) -> str:
    return "".join(f"[projects.p{number}]\npath = {json.dumps(str(tree))}\n" for number, tree in enumerate(trees))


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Cluster:
    """Each tree is a shard, and one process is the node of them all."""

    def __init__(self, bench: Bench, name: str, nats_port: int) -> None:
        self.bench, self.folder, self.shards = bench, bench.scratch / name, list[str]()
        self.folder.mkdir()
        self.table = f'[cluster]\nstore = "{(self.folder / "store").as_uri()}"\nnats = "nats://127.0.0.1:{nats_port}"\n'
        self.config = self.folder / "cluster.toml"
        self.config.write_text(self.table)
        self.node_pid = 0

    def publish(self, tree: Path) -> float:
        number, config = len(self.shards), self.folder / "shard.toml"
        config.write_text(f"{self.table}[projects.p{number}]\npath = {json.dumps(str(tree))}\n")
        self.shards.append(f"s{number}")
        return self.bench.run(self.bench.binary, "publish", self.shards[-1], "--config", config).seconds

    @contextmanager
    def front(self) -> Iterator[Server]:
        node = running(self.bench.binary, "node", *self.shards, "--config", self.config, "--index", self.folder)
        with node as process, self.bench.server("--config", self.config) as front:
            while json.loads(front.get("/api/search?query=path:/^$/")[1])["incomplete"]:
                time.sleep(0.05)
            self.node_pid = process.pid
            yield front


def first_pages(bench: Bench, trees: list[Path], cluster: Cluster, seed: int) -> None:
    calls = [call for tree in trees for call in draw_calls(tree, files_under(tree), seed)[:150]]
    random.Random(seed).shuffle(calls)
    (bench.scratch / "one.toml").write_text(tables(trees))
    indexing = bench.run(bench.binary, "index", "--config", bench.scratch / "one.toml").seconds
    publishing = sum(cluster.publish(tree) for tree in trees)
    report(
        "First `publish` of both", duration(publishing), f"`index` {duration(indexing)}", f"{publishing / indexing:.2f}"
    )
    began = time.perf_counter()
    with cluster.front() as front:
        stored = size_of(files_under(cluster.folder / "store"))
        report(f"A new node has both, {stored >> 20} MiB", duration(time.perf_counter() - began), "", "")
        with bench.server() as one:
            time.sleep(2)
            kinds = [("First page", "/search?query="), ("The same in the API", "/api/search?query=")]
            for number, (measure, target) in enumerate([*kinds, ("`/api/def` of a name", "/api/def?target=")]):
                targets = [target + urllib.parse.quote(call.name) for call in calls[number::3]]
                pairs = [(front.get(target)[0], one.get(target)[0]) for target in targets]
                for share, words in ((50, "median"), (95, "95th percentile")):
                    ours, theirs = (statistics.quantiles(times, n=100)[share - 1] for times in zip(*pairs, strict=True))
                    goal = " (target: at most 3)" if number < len(kinds) else ""
                    report(
                        f"{measure}, {words}",
                        duration(ours),
                        f"one index {duration(theirs)}",
                        f"{ours / theirs:.2f}{goal}",
                    )
        before = cpu_seconds(cluster.node_pid)
        for call in calls:
            front.get(f"/search?query=refs:{call.name}")
        spent = (cpu_seconds(cluster.node_pid) - before) / len(calls)
        report("The node's CPU time for a first page of both", duration(spent), "", "")


def folders_of(tree: Path) -> Iterator[Path]:
    for folder in sorted(path for path in tree.iterdir() if path.is_dir() and path.name != ".git"):
        if (size := size_of(files_under(folder))) in FOLDER_BYTES:
            yield folder
        elif size >= FOLDER_BYTES.stop:
            yield from folders_of(folder)


def front_cost(folders: list[Path], cluster: Cluster) -> None:
    """Every shard has a whole page of matches for each word, which is the most work for the front."""
    first = 0.0
    for count in SHARD_COUNTS:
        for folder in folders[len(cluster.shards) : count]:
            cluster.publish(folder)
        with cluster.front() as front:
            before = cpu_seconds(front.pid)
            for number in range(REQUESTS):
                front.get(f"/search?query={COMMON_WORDS[number % len(COMMON_WORDS)]}")
            spent = (cpu_seconds(front.pid) - before) / REQUESTS
        first = first or spent
        ratio = f"{spent / first:.2f} (target: at most {count})"
        report(
            f"The front's CPU time for a page, {count} shards", duration(spent), f"one shard {duration(first)}", ratio
        )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("other", type=Path)
    args = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with bench_on(args.binary, args.tree) as bench, ExitStack() as stack:
        stack.enter_context(
            running(shutil.which("nats-server") or "/usr/sbin/nats-server", "-a", "127.0.0.1", "-p", str(port))
        )
        print("| Measure | symtrail | Peer | Ratio |\n|---|---|---|---|")
        first_pages(bench, [bench.tree, args.other.resolve()], Cluster(bench, "two", port), args.seed)
        folders = random.Random(args.seed).sample(list(folders_of(bench.tree)), max(SHARD_COUNTS))
        front_cost(folders, Cluster(bench, "many", port))


if __name__ == "__main__":
    main()
