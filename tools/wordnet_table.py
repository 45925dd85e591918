"""Derive the tables in grammars/wordnet from a WordNet 3.0 database folder.

Usage: python3 tools/wordnet_table.py WORDNET_DIR grammars/wordnet

Line n of hypernyms.txt has the hypernyms of sense n. Senses are numbered in base 36.

The columns of words.tsv, sorted bytewise by the first: the word; its classes (n noun, v verb, a adjective, p a noun that mainly
names a person, g one that mainly names a group); the verb that a noun names the act of; the base of an irregular
noun; the base of an irregular verb; its commonest senses.
"""

import os.path
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PERSON, GROUP = 18, 14
ACT_FILES = {4, 9, 10, 11, 22, 26}  # act, cognition, communication, event, process, state
MOST_SENSES = 3
WORD = re.compile("[a-z]{2,}")


@dataclass
class Synset:
    file: int
    words: list[str]
    # The source word's index, and the verb's synset and index.
    derivations: list[tuple[int, str, int]]
    hypernyms: list[str]


def rows(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="latin-1").splitlines():
        if not line.startswith(" "):
            yield line.split("|")[0].split()


def synsets(path: Path) -> dict[str, Synset]:
    found = {}
    for cells in rows(path):
        count = int(cells[3], 16)
        start = 5 + 2 * count
        pointers = [cells[start + 4 * n : start + 4 * n + 4] for n in range(int(cells[start - 1]))]
        derivations = [
            (bytes.fromhex(ends)[0] - 1, target, bytes.fromhex(ends)[1] - 1)
            for kind, target, part, ends in pointers
            if kind == "+" and part == "v"
        ]
        hypernyms = [target for kind, target, *_ in pointers if kind == "@"]
        found[cells[0]] = Synset(int(cells[1]), cells[4 : 4 + 2 * count : 2], derivations, hypernyms)
    return found


def senses(path: Path) -> dict[str, list[str]]:
    return {cells[0]: cells[-int(cells[2]) :] for cells in rows(path) if WORD.fullmatch(cells[0])}


def act_of(noun: str, meanings: list[Synset], verbs: dict[str, Synset]) -> str:
    related = [
        verbs[target].words[index].lower()
        for meaning in meanings
        if meaning.file in ACT_FILES
        for source, target, index in meaning.derivations
        if meaning.words[source].lower() == noun
    ]
    related = [verb for verb in related if WORD.fullmatch(verb) and len(verb) <= len(noun) + 2]
    return max(related, key=lambda verb: (related.count(verb), len(os.path.commonprefix([verb, noun]))), default="")


def base36(number: int) -> str:
    return (base36(number // 36) if number >= 36 else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36]


class Hierarchy:
    """Senses, numbered as they are first needed."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[str, str], str] = {}
        self.lines: list[str] = []

    def number(self, part: str, offset: str, among: dict[str, Synset]) -> str:
        if (part, offset) not in self.numbers:
            line = len(self.lines)
            self.numbers[part, offset] = base36(line)
            self.lines.append("")
            self.lines[line] = " ".join(self.number(part, above, among) for above in among[offset].hypernyms)
        return self.numbers[part, offset]


def main(folder: Path, out: Path) -> None:
    nouns, verbs = synsets(folder / "data.noun"), synsets(folder / "data.verb")
    table: dict[str, list[str]] = defaultdict(lambda: [""] * 5)
    for word, offsets in senses(folder / "index.noun").items():
        meanings = [nouns[offset] for offset in offsets if word in nouns[offset].words]
        if meanings:
            files = [meaning.file for meaning in meanings]
            person = files[0] == PERSON or 2 * files.count(PERSON) >= len(files)
            table[word][0] = "n" + ("p" if person else "g" if files[0] == GROUP else "")
            table[word][1] = "" if person else act_of(word, meanings, verbs)
    for letter, name in (("v", "verb"), ("a", "adj")):
        for word in senses(folder / f"index.{name}"):
            table[word][0] += letter
    for column, name in ((2, "noun"), (3, "verb")):
        for form, base, *_ in rows(folder / f"{name}.exc"):
            if WORD.fullmatch(form) and base in table and form != base:
                table[form][column] = base
    hierarchy = Hierarchy()
    for part, among in (("noun", nouns), ("verb", verbs)):
        for word, offsets in senses(folder / f"index.{part}").items():
            common = [offset for offset in offsets if word in among[offset].words][:MOST_SENSES]
            for offset in common:
                table[word][4] = f"{table[word][4]} {hierarchy.number(part, offset, among)}".strip()
    lines = ("\t".join([word, *table[word]]).rstrip("\t") + "\n" for word in sorted(table))
    (out / "words.tsv").write_text("".join(lines), encoding="ascii")
    (out / "hypernyms.txt").write_text("\n".join(hierarchy.lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
