#!/usr/bin/env python3
"""How processor time and output grow when the input grows tenfold. Usage: benches/growth.py BINARY [SHAPE...]"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

MODALS = ("may view", "may edit", "must sign", "must not sell")
MOST_GROWTH = 12

Files = dict[str, str]


def sentence(team: int, item: int) -> str:
    return f"Team {team} clerks {MODALS[item % 4]} series {item} files."


def sentences(count: int) -> Files:
    """One document, with a role for every fifty sentences."""
    return {"policy.md": "\n\n".join(sentence(item // 50, item) for item in range(count))}


def documents(count: int) -> Files:
    """Ten sentences each, with a role of their own."""
    return {f"{team}.md": "\n\n".join(sentence(team, team * 10 + item) for item in range(10)) for team in range(count)}


def roles(count: int, parent: Callable[[int], int]) -> Files:
    lines = ["format 1"]
    for role in range(count):
        lines += [f"rank{role} may view file{role}", f"rank{role} must not sell file{role}"]
        lines += [f"rank{role} is a kind of rank{parent(role)}"] if role else []
    return {"roles.rules": "\n".join(lines) + "\n", "policy.md": sentence(0, 0)}


def tree(count: int) -> Files:
    """Roles in a tree that branches eight ways, each with a permit and a prohibition."""
    return roles(count, lambda role: (role - 1) // 8)


def chain(count: int) -> Files:
    """Each role beneath the one before, so the entitlements themselves grow a hundredfold."""
    return roles(count, lambda role: role - 1)


def matrix(cells: int) -> Files:
    """Twenty-five roles along the top, and resources down the side."""
    marks = ("R", "R, W", "-", "R", "R, D")
    rows = [["Resource", *(f"Team {team} clerk" for team in range(25))], ["---"] * 26]
    rows += [[f"Series {row} files", *(marks[(row + team) % 5] for team in range(25))] for row in range(cells // 25)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return {"policy.md": f"# Access matrix\n\nR = read, W = write, D = delete.\n\n{table}\n"}


SHAPES = {sentences: 1000, documents: 100, tree: 200, chain: 20, matrix: 500}


def processor_seconds(binary: Path, folder: Path, command: str) -> float:
    child = subprocess.Popen([str(binary), "--quiet", *command.split()], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"ordain {command} failed")
    return usage.ru_utime + usage.ru_stime


def measure(binary: Path, files: Files, folder: Path, runs: int) -> dict[str, float]:
    """The least of some runs, since other work on the machine only ever adds time. A cold build runs once."""
    (folder / "docs").mkdir(parents=True)
    for name, text in files.items():
        (folder / "docs" / name).write_text(text)
    figures = {"build": processor_seconds(binary, folder, "build docs --out old --no-cache")}
    (folder / "docs/more.rules").write_text("format 1\nauditor may view ledger\n")
    commands = {
        "rebuild": "build docs --out old",
        "check": "check --from old",
        "who": "who --from old",
        "diff": "diff before old --access-only",
        "verify": "xacml verify old/policy.xml --from old",
    }
    subprocess.run(["cp", "-r", "old", "before"], cwd=folder, check=True)
    for name, command in commands.items():
        figures[name] = min(processor_seconds(binary, folder, command) for _ in range(runs))
    figures["XACML MB"] = (folder / "old/policy.xml").stat().st_size / 1e6
    figures["all MB"] = sum(path.stat().st_size for path in (folder / "old").iterdir()) / 1e6
    return figures


def main() -> None:
    shapes = {shape.__name__: shape for shape in SHAPES}
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("binary", type=Path)
    cli.add_argument("shapes", nargs="*", default=list(shapes), help=f"some of {', '.join(shapes)}")
    cli.add_argument("--runs", type=int, default=3)
    cli.add_argument("--keep", type=Path, help="leave the inputs and builds in this new folder")
    arguments = cli.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.shapes:
            sizes = (SHAPES[shapes[name]], 10 * SHAPES[shapes[name]])
            root = arguments.keep or Path(scratch)
            small, large = (
                measure(arguments.binary.resolve(), shapes[name](size), root / f"{name}-{size}", arguments.runs)
                for size in sizes
            )
            print(f"{name}, {sizes[0]} and {sizes[1]}:")
            for figure, first in small.items():
                growth = large[figure] / first
                mark = "  over" if growth > MOST_GROWTH else ""
                print(f"  {figure:9} {first:8.2f} {large[figure]:8.2f} {growth:6.1f} times{mark}", flush=True)


if __name__ == "__main__":
    main()
