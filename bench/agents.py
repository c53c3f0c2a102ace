#!/usr/bin/env python3
"""Count the calls and bytes that ten questions take through MCP, and with `rg` and `sed`.

The shell's side makes no wrong turn. It searches once, and then reads just the places that hold the answer: 30 lines up
to a call to see its function, and 40 lines around a definition. Both sides must show the fact that each question names.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import bench_on

Hit = tuple[str, int, str]


class Shell:
    def __init__(self, tree: Path) -> None:
        self.tree = tree
        self.outputs: list[str] = []

    def run(self, *command: str) -> str:
        done = subprocess.run(command, cwd=self.tree, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        self.outputs.append(done.stdout.decode(errors="replace"))
        return self.outputs[-1]

    def rg(self, *words: str) -> list[Hit]:
        rows = (row.split(":", 2) for row in self.run("rg", "--no-config", "-n", *words).splitlines())
        return sorted((path, int(line), text) for path, line, text in rows)

    def sed(self, hits: list[Hit], before: int, after: int) -> None:
        """One call for each file."""
        for path in sorted({hit[0] for hit in hits}):
            ranges = [f"{max(1, line - before)},{line + after}{{p;d}}" for file, line, _ in hits if file == path]
            self.run("sed", "-n", ";".join(ranges), path)


@dataclass(frozen=True)
class Question:
    text: str
    fact: str
    tool: str
    given: dict[str, str]
    by_shell: Callable[[Shell], None]


def having(hits: list[Hit], pattern: str) -> list[Hit]:
    return [hit for hit in hits if re.search(pattern, f"{hit[0]}:{hit[2]}")]


def usage(name: str, definition: str, fact: str) -> Question:
    def by_shell(shell: Shell) -> None:
        hits = shell.rg("-w", name)
        shell.sed(having(hits, definition), 10, 30)
        shell.sed([it for it in having(hits, rf"^(?!.*test)[^:]*:\s.*{name}\(") if not it[0].endswith(".h")], 30, 0)

    return Question(f"What is `{name}`, and what calls and tests it?", fact, "search", {"query": name}, by_shell)


def body(name: str, definition: str, fact: str) -> Question:
    def by_shell(shell: Shell) -> None:
        shell.sed(shell.rg(definition), 0, 40)

    return Question(f"What does `{name}` do?", fact, "def", {"target": name}, by_shell)


def callee(path: str, line: int, name: str, definitions: str, right: str, fact: str) -> Question:
    def by_shell(shell: Shell) -> None:
        shell.sed([(path, line, "")], 30, 0)
        shell.sed(having(shell.rg(definitions), right), 0, 40)

    text = f"Which `{name}` does `{Path(path).name}` call on line {line}?"
    return Question(text, fact, "def", {"target": f"{path}:{line}:{name}"}, by_shell)


def subclasses(name: str, header: str, fact: str) -> Question:
    def by_shell(shell: Shell) -> None:
        level = {name}
        while level:
            hits = shell.rg(header.format("|".join(sorted(level))))
            level = {match[1] for hit in hits if (match := re.search(r"(?:class|struct) (\w+)", hit[2]))} - level

    return Question(f"What derives from `{name}`?", fact, "refs", {"target": name, "relation": "derived"}, by_shell)


def line_of(tree: Path, path: str, text: str) -> tuple[str, int]:
    return path, next(number for number, line in enumerate((tree / path).read_text().split("\n"), 1) if text in line)


def questions(llvm: Path, linux: Path, django: Path) -> Iterator[tuple[Path, list[Question]]]:
    erasing = line_of(llvm, "llvm/lib/CodeGen/DeadMachineInstructionElim.cpp", "MI.eraseFromParent()")
    erasers = r"^\S.*::eraseFromParent\("
    in_llvm = [
        usage("promoteLoopAccessesToScalars", "bool llvm::", "LICM.cpp"),
        body("SplitBlockAndInsertIfThenElse", r"::SplitBlockAndInsertIfThenElse\(", "splitBasicBlock"),
        callee(*erasing, "eraseFromParent", erasers, "MachineInstr::", "getParent()->erase(this)"),
        subclasses("ScheduleDAGInstrs", r"(class|struct) \w+.*:.*\b({})\b", "GCNScheduleDAGMILive"),
    ]
    in_linux = [
        usage("tcp_send_probe0", r"\.c:void ", "tcp_timer.c"),
        usage("ext4_orphan_add", r"\.c:int ", "namei.c"),
        body("vfs_fallocate", r"^int vfs_fallocate\(", "FALLOC_FL_PUNCH_HOLE"),
    ]
    saving = line_of(django, "django/contrib/sessions/backends/db.py", "self.save(must_create=True)")
    in_django = [
        usage("get_random_secret_key", ":def ", "startproject.py"),
        subclasses("BaseCache", r"class \w+\(.*\b({})\b", "PyLibMCCache"),
        callee(*saving, "save", r"def save\(", "backends/db.py", "create_model_instance"),
    ]
    return zip((llvm, linux, django), (in_llvm, in_linux, in_django), strict=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for tree in ("llvm", "linux", "django"):
        parser.add_argument(tree, type=Path)
    parser.add_argument("--binary", type=Path, default=Path("target/release/symtrail"))
    args = parser.parse_args()
    print("| Question | MCP calls | MCP bytes | Shell calls | Shell bytes |\n|---|---|---|---|---|")
    rows = []
    for folder, asked in questions(args.llvm, args.linux, args.django):
        with bench_on(args.binary, folder) as bench:
            bench.run(bench.binary, "index", bench.tree)
            with bench.agent(bench.tree) as call:
                for question in asked:
                    answer, shell = call(question.tool, question.given)[1], Shell(bench.tree)
                    question.by_shell(shell)
                    if not all(question.fact in it for it in (answer, "".join(shell.outputs))):
                        sys.exit(f"one side lacks `{question.fact}`: {question.text}\n{answer}")
                    rows.append((1, len(answer.encode()), len(shell.outputs), len("".join(shell.outputs).encode())))
                    print("|", " | ".join([question.text, *(f"{it:,}" for it in rows[-1])]), "|")
    print("| All |", " | ".join(f"{sum(column):,}" for column in zip(*rows, strict=True)), "|")


if __name__ == "__main__":
    main()
