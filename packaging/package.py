#!/usr/bin/env python3
"""Build symtrail for this machine, and pack it with its manual pages, completions, docs and licences.

The package's path is printed. A .deb needs dpkg-dev.
"""

import argparse
import email.utils
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DOCUMENTS = ["README.md", "ARCHITECTURE.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE"]
COMPLETIONS = {
    "bash": "bash-completion/completions/symtrail",
    "zsh": "zsh/vendor-completions/_symtrail",
    "fish": "fish/vendor_completions.d/symtrail.fish",
}
LICENCE_NAMES = ("LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE")


def run(*command: str | Path, folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.strip()


def write(path: Path, content: str | bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(mode)


def third_party_licences(metadata: dict[str, Any]) -> str:
    """Each licence text once, after the crates in the binary that it covers."""
    tree = run("cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    covered: dict[str, list[str]] = {}
    for crate in metadata["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            files = [file for file in files if file.is_file() and file.name.upper().startswith(LICENCE_NAMES)]
            texts = [file.read_text("utf-8", "replace").strip() for file in files]
            for text in texts or ["These crates name their licence, and do not include its text."]:
                covered.setdefault(text, []).append(f"{crate['name']} {crate['version']} ({crate['license']})")
    return "".join("\n".join(["=" * 79, *crates, "", text, "", ""]) for text, crates in covered.items())


def install(binary: Path, prefix: Path, metadata: dict[str, Any]) -> None:
    """Lays the files out as they would lie under /usr."""
    write(prefix / "bin" / f"symtrail{binary.suffix}", binary.read_bytes(), 0o755)
    share = prefix / "share"
    run(binary, "manual", share / "man/man1")
    for shell, path in COMPLETIONS.items():
        write(share / path, run(binary, "completions", shell) + "\n")
    for source in [*(ROOT / name for name in DOCUMENTS), *ROOT.glob("docs/**/*"), *ROOT.glob("contrib/**/*")]:
        if source.is_file():
            mode = 0o755 if os.access(source, os.X_OK) else 0o644
            write(share / "doc/symtrail" / source.relative_to(ROOT), source.read_bytes(), mode)
    write(share / "doc/symtrail/THIRD-PARTY-LICENSES", third_party_licences(metadata))


def add_debian_files(tree: Path, version: str) -> None:
    """Turns the files under usr/ into what Debian expects."""
    usr, docs = tree / "usr", tree / "usr/share/doc/symtrail"
    run("strip", "--remove-section=.comment", usr / "bin/symtrail")
    for unit in [*ROOT.glob("contrib/*.service"), *ROOT.glob("contrib/*.timer")]:
        write(usr / "lib/systemd/system" / unit.name, unit.read_text().replace("/usr/local/bin/", "/usr/libexec/"))
    write(usr / "libexec/symtrail-mirror", (ROOT / "contrib/symtrail-mirror").read_bytes(), 0o755)
    for page in list((usr / "share/man/man1").iterdir()):
        write(page.with_name(f"{page.name}.gz"), gzip.compress(page.read_bytes(), mtime=0))
        page.unlink()
    for name in ["postinst", "prerm", "postrm"]:
        write(tree / "DEBIAN" / name, (ROOT / "packaging/debian" / name).read_bytes(), 0o755)
    write(docs / "copyright", (ROOT / "packaging/debian/copyright").read_bytes())

    # The format demands an address, and this one is reserved to be nobody's.
    address = os.environ.get("DEBEMAIL") or "nobody@symtrail.invalid"
    maintainer = f"{os.environ.get('DEBFULLNAME', 'The symtrail authors')} <{address}>"
    date = email.utils.formatdate((ROOT / "CHANGELOG.md").stat().st_mtime)
    changes = f"symtrail ({version}) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- {maintainer}  {date}\n"
    write(docs / "changelog.gz", gzip.compress(changes.encode(), mtime=0))

    # dpkg's tools work out the libraries, architecture and size, from a source package's files beside the tree.
    write(tree.parent / "changelog", changes)
    write(tree.parent / "control", (ROOT / "packaging/debian/control").read_text().replace("@MAINTAINER@", maintainer))
    run("dpkg-shlibdeps", usr / "bin/symtrail", folder=tree.parent.parent)
    run("dpkg-gencontrol", folder=tree.parent.parent)


def deb(binary: Path, scratch: Path, output: Path, version: str, metadata: dict[str, Any]) -> Path:
    tree = scratch / "debian/tmp"
    install(binary, tree / "usr", metadata)
    add_debian_files(tree, version)
    package = output / f"symtrail_{version}_{run('dpkg', '--print-architecture')}.deb"
    run("dpkg-deb", "--root-owner-group", "--build", tree, package)
    return package


def archive(binary: Path, scratch: Path, output: Path, name: str, metadata: dict[str, Any]) -> Path:
    install(binary, scratch / name, metadata)
    return Path(shutil.make_archive(str(output / name), "zip" if os.name == "nt" else "gztar", scratch, name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["deb", "archive"], help="an archive is a .tar.gz, or a .zip on Windows")
    parser.add_argument("--binary", type=Path, help="pack this binary, and build none")
    parser.add_argument("--output", type=Path, default=ROOT / "target/dist", help="the folder for the package")
    args = parser.parse_args()

    host = run("rustc", "--print=host-tuple")
    metadata = json.loads(run("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", host))
    binary = args.binary
    if not binary:
        run("cargo", "build", "--release", "--locked")
        binary = Path(metadata["target_directory"], "release", "symtrail.exe" if os.name == "nt" else "symtrail")
    binary, output = binary.resolve(), args.output.resolve()
    version = run(binary, "--version").split()[-1]

    os.umask(0o022)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        if args.kind == "deb":
            print(deb(binary, Path(scratch), output, version, metadata))
        else:
            print(archive(binary, Path(scratch), output, f"symtrail-{version}-{host}", metadata))


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"package.py: {error}")
