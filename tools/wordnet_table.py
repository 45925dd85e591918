"""Derive grammars/wordnet/words.tsv from a WordNet 3.0 database folder.

Usage: python3 tools/wordnet_table.py WORDNET_DIR > grammars/wordnet/words.tsv

Columns, sorted bytewise by the first: the word; its classes (n noun, v verb, a adjective, p a noun that mainly
names a person, g one that mainly names a group); the verb that a noun names the act of; the base of an irregular
noun; the base of an irregular verb.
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
WORD = re.compile("[a-z]{2,}")


@dataclass
class Synset:
    file: int
    words: list[str]
    # The source word's index, and the verb's synset and index.
    derivations: list[tuple[int, str, int]]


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
            (int(ends[:2], 16) - 1, target, int(ends[2:], 16) - 1)
            for kind, target, part, ends in pointers
            if kind == "+" and part == "v"
        ]
        found[cells[0]] = Synset(int(cells[1]), cells[4 : 4 + 2 * count : 2], derivations)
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


def main(folder: Path) -> None:
    nouns, verbs = synsets(folder / "data.noun"), synsets(folder / "data.verb")
    table: dict[str, list[str]] = defaultdict(lambda: ["", "", "", ""])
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
    for word in sorted(table):
        print("\t".join([word, *table[word]]).rstrip("\t"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
