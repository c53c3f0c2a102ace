#!/usr/bin/env python3
"""Measure an organisation's first index, and a round with no change, beside cloning its repositories.

The repositories are folders of a real tree, each with a generated history, on a real Gitea on loopback.
"""

import json
import os
import random
import shutil
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from harness import Bench, arguments, bench_on, duration, files_under, report, size_of

COMMITS = 200
FOLDER_BYTES = range(100_000, 3_000_000)
AT_ONCE = 8

SETTINGS = """\
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[log]
MODE = file
[cron.update_checker]
ENABLED = false
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}
DISABLE_SSH = true
"""


def folders_of(tree: Path) -> Iterator[list[Path]]:
    """The files of each outermost folder whose size is that of a small repository."""
    for folder in sorted(path for path in tree.iterdir() if path.is_dir() and not path.is_symlink()):
        files = files_under(folder) if folder.name != ".git" else []
        if (size := size_of(files)) in FOLDER_BYTES:
            yield files
        elif size >= FOLDER_BYTES.stop:
            yield from folders_of(folder)


def make_repository(folder: Path, tree: Path, files: list[Path], chance: random.Random) -> None:
    """The first commit adds every file, and each later one adds a line to three."""
    texts = {path.relative_to(tree).as_posix(): path.read_bytes() for path in files}
    stream = []
    for number in range(COMMITS):
        stream.append(b"commit refs/heads/main\ncommitter A <a@example.invalid> %d +0000\ndata 4\nedit\n" % number)
        for name in chance.choices(list(texts), k=3) if number else texts:
            texts[name] += b"// %x\n" % chance.getrandbits(64)
            stream.append(b"M 100644 inline %s\ndata %d\n%s\n" % (name.encode(), len(texts[name]), texts[name]))
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=b"".join(stream), check=True)
    subprocess.run(["git", "-C", folder, "repack", "-adfq"], check=True)


@contextmanager
def gitea(program: Path, home: Path, names: list[str]) -> Iterator[str]:
    """Serves the repositories that lie in its folder for the user `team`, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (home / "app.ini").write_text(SETTINGS.format(port=port))
    command = [str(program), "--work-path", str(home), "--config", str(home / "app.ini")]

    def run(words: str) -> str:
        return subprocess.check_output([*command, *words.split()], text=True, stderr=subprocess.DEVNULL)

    run("migrate")
    run("admin user create --admin --username team --random-password --must-change-password=false --email a@b.test")
    token = run("admin user generate-access-token --username team --scopes all --raw").split()[-1]
    with subprocess.Popen([*command, "web"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while socket.socket().connect_ex(("127.0.0.1", port)):
                time.sleep(0.1)
            url = f"http://127.0.0.1:{port}"
            headers = {"Authorization": f"token {token}", "Content-Type": "application/json"}
            for name in names:
                for method, path in (("POST", "admin/unadopted"), ("PATCH", "repos")):
                    body = json.dumps({"private": False}).encode()
                    request = urllib.request.Request(f"{url}/api/v1/{path}/team/{name}", body, headers, method=method)
                    urllib.request.urlopen(request).close()
            # Its own work on new repositories would otherwise count for the first to be measured.
            while os.getloadavg()[0] > 1:
                time.sleep(1)
            yield url
        finally:
            server.kill()


def clone_seconds(bench: Bench, urls: list[str], at_once: int) -> float:
    folder = bench.scratch / "clones"
    folder.mkdir()
    began = time.perf_counter()
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda url: subprocess.run(["git", "-C", folder, "clone", "--quiet", url], check=True), urls))
    seconds = time.perf_counter() - began
    shutil.rmtree(folder)
    return seconds


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--repositories", type=int, default=300)
    parser.add_argument("--gitea", type=Path, default=Path("target/ci-programs/bin/gitea"))
    args = parser.parse_args()
    with bench_on(args.binary, args.tree) as bench:
        chance, home = random.Random(args.seed), bench.scratch / "gitea"
        chosen = chance.sample(list(folders_of(bench.tree)), args.repositories)
        names = [f"r{number}" for number in range(len(chosen))]
        for name, files in zip(names, chosen, strict=True):
            make_repository(home / f"data/gitea-repositories/team/{name}.git", bench.tree, files, chance)
        print(f"{len(names)} repositories, with {sum(map(size_of, chosen)) >> 20} MiB of files\n")
        with gitea(args.gitea.resolve(), home, names) as url:
            config = bench.scratch / "symtrail.toml"
            config.write_text(f'[[remotes]]\nhost = "gitea"\nurl = "{url}"\nowner = "team"\n')
            urls = [f"{url}/team/{name}.git" for name in names]
            clones = {at_once: clone_seconds(bench, urls, at_once) for at_once in (1, AT_ONCE)}
            first, again = (bench.run(bench.binary, "index", "--config", config).seconds for _ in range(2))
        print("| Measure | symtrail | Peer | Ratio |\n|---|---|---|---|")
        for at_once, theirs in clones.items():
            peer = f"git clone, {at_once} at a time, {duration(theirs)}"
            report("First `index`", duration(first), peer, f"{first / theirs:.3g} (target: at most 1.5)")
            report("`index` with no change", duration(again), peer, f"{again / theirs:.3g} (target: under 0.1)")


if __name__ == "__main__":
    main()
