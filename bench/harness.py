"""What the benchmarks share: running programs, drawing names from a tree, and printing a table."""

import argparse
import contextlib
import http.client
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import urllib.parse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

THREADS = os.cpu_count() or 1
SOURCE_ENDINGS = {".c", ".cc", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".kt", ".py", ".rb", ".rs", ".ts"}
CALL = re.compile(r"^\s+[^/*\"#\n]*?\b([A-Za-z_]\w{5,})\(", re.ASCII)
DRAWN_CALLS = 300
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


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
class Server:
    address: str
    pid: int

    def get(self, target: str, *, statuses: Sequence[int] = (200,)) -> tuple[float, bytes]:
        """The seconds that a request takes on a new connection, and its reply."""
        began = time.perf_counter()
        with contextlib.closing(http.client.HTTPConnection(self.address)) as connection:
            connection.request("GET", target)
            reply = connection.getresponse()
            body = reply.read()
        if reply.status not in statuses:
            sys.exit(f"{target} gave status {reply.status}: {body[:200]!r}")
        return time.perf_counter() - began, body


@dataclass(frozen=True)
class Bench:
    binary: Path
    tree: Path
    scratch: Path

    @property
    def environment(self) -> dict[str, str]:
        indexes = {"SYMTRAIL_INDEX": self.scratch / "symtrail", "CSEARCHINDEX": self.scratch / "csearch"}
        settings = indexes | {"XDG_CACHE_HOME": self.scratch, "RAYON_NUM_THREADS": THREADS}
        return os.environ | {name: str(value) for name, value in settings.items()}

    def run(self, *command: str | Path, statuses: Sequence[int] = (0, 1)) -> Run:
        began = time.perf_counter()
        quiet, pipe, settings = subprocess.DEVNULL, subprocess.PIPE, self.environment
        with subprocess.Popen(
            command, env=settings, cwd=self.scratch, stdin=quiet, stdout=pipe, stderr=quiet
        ) as process:
            assert process.stdout is not None
            lines = process.stdout.read().count(b"\n")
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in statuses:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        return Run(time.perf_counter() - began, usage.ru_maxrss * PEAK_UNIT, lines)

    def settle(self) -> None:
        """Does what a user's first command does, and waits until any daemon that it starts is ready."""
        self.run(self.binary, "grep", "a name that no file has")
        time.sleep(0.2)
        status = [str(self.binary), "daemon", "status", "--json"]
        while row := subprocess.run(status, env=self.environment, capture_output=True, check=False).stdout:
            if json.loads(row)["projects"]:
                break
            time.sleep(0.1)

    def typical(self, *command: str | Path) -> Run:
        return sorted((self.run(*command) for _ in range(3)), key=lambda run: run.seconds)[1]

    def ripgrep(self, pattern: str, *, is_ours: bool = False) -> Run:
        program: list[str | Path] = [self.binary, "rg"] if is_ours else ["rg"]
        return self.typical(*program, "--no-config", "--hidden", "--glob=!.git", "-n", "-e", pattern, self.tree)

    @contextlib.contextmanager
    def agent(self, folder: Path) -> Iterator[Callable[[str, dict[str, str]], tuple[float, str]]]:
        """Gives a function that calls a tool over MCP, and returns the seconds that it took and its answer."""
        command, pipe = [str(self.binary), "mcp"], subprocess.PIPE
        with subprocess.Popen(command, env=self.environment, cwd=folder, stdin=pipe, stdout=pipe) as process:

            def exchange(**message: object) -> bytes:
                assert process.stdin is not None
                assert process.stdout is not None
                process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                process.stdin.flush()
                return process.stdout.readline() if "id" in message else b""

            def call(name: str, given: dict[str, str]) -> tuple[float, str]:
                began = time.perf_counter()
                reply = exchange(id=1, method="tools/call", params={"name": name, "arguments": given})
                return time.perf_counter() - began, json.loads(reply)["result"]["content"][0]["text"]

            hello = {
                "protocolVersion": "2025-06-18",
                "capabilities": {},
                "clientInfo": {"name": "bench", "version": "1"},
            }
            exchange(id=0, method="initialize", params=hello)
            exchange(method="notifications/initialized")
            yield call

    @contextlib.contextmanager
    def server(self, *options: str | Path) -> Iterator[Server]:
        command = [self.binary, "serve", "--listen", "127.0.0.1:0", *options]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout is not None
                server = Server(urllib.parse.urlsplit(process.stdout.readline().strip()).netloc, process.pid)
                while json.loads(server.get("/api/progress")[1]) is not None:
                    time.sleep(0.1)
                yield server
            finally:
                process.terminate()


@contextlib.contextmanager
def bench_on(binary: Path, tree: Path) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(prefix="symtrail-bench-") as scratch:
        yield Bench(binary.resolve(), tree.resolve(), Path(scratch))


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--binary", type=Path, default=Path("target/release/symtrail"))
    parser.add_argument("--seed", type=int, default=1, help="another seed draws other names")
    return parser


def size_of(files: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in files)


def files_under(folder: Path) -> list[Path]:
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != ".git")
        paths += [Path(parent, name) for name in sorted(names)]
    return [path for path in paths if path.is_file() and not path.is_symlink()]


def evict(files: Sequence[Path]) -> None:
    """Drops the files from the page cache."""
    os.sync()
    for path in files:
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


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


def send(server: IO[bytes], **message: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.flush()


def messages(server: IO[bytes]) -> Iterator[dict[str, Any]]:
    while header := server.readline():
        server.readline()
        yield json.loads(server.read(int(header.split(b":")[1])))


def report(measure: str, ours: str, peer: str, ratio: str) -> None:
    print(f"| {measure} | {ours} | {peer} | {ratio} |", flush=True)


def report_speed(measure: str, ours: float, peer: str, theirs: float) -> None:
    than = "faster" if theirs > ours else "as fast"
    report(measure, duration(ours), f"{peer} {duration(theirs)}", f"{float(f'{theirs / ours:.3g}'):g} times {than}")


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
