"""Prints labelled pairs for `ordain train nli`, from rules and the sentences that were written against them.

Usage: rival_pairs.py RIVALS CORPUS [--descriptions]

A row's `rule` is written out, or is the hash of a sentence of its `document` in the corpus. Search also hands the judge rules
that only share a few words with a sentence, so some sentences are paired with the nearest such rule of their source, as neutral.
With --descriptions, some are also paired with the nearest sentence of their document that states no rule.
"""

import hashlib
import json
import math
import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from clause_pairs import rows, stems

LEAD_IN_WORDS = 24
MOST_LEAD_INS = 3
UNRELATED_SHARE = 0.45
# A rule that shares more than this with the one that a sentence was written against may say the same.
MOST_LIKENESS = 0.25
DESCRIBED_SHARE = 0.5
BINDS = re.compile(
    r"(?i)\b(must|shall|should|may|can|cannot|will|not|no|never|only|solely|avoid|please|agrees?|rights?)\b|n['’]t\b|:"
    r"|prohibit|forbid|allow|permi|requir|restrict|limit|responsib|ensure|authori|approv|unacceptable|free to|welcome"
)


@cache
def wordings(document: Path) -> dict[str, str]:
    """Each sentence after its lead-ins, as src/compare/statement.rs puts it, by the hash of its own words."""
    outline = subprocess.run(["ordain", "outline", document, "--format", "json"], capture_output=True, check=True)
    units = [json.loads(line) for line in outline.stdout.splitlines()]
    found: dict[str, str] = {}
    for unit in units:
        text, above = unit["text"], unit
        for _ in range(MOST_LEAD_INS):
            if above["parent"] is None:
                break
            above = units[above["parent"]]
            if above["kind"] == "heading" or above["text"].endswith((".", "!", "?")):
                break
            text = " ".join([*above["text"].split(" ")[-LEAD_IN_WORDS:], text])
        found.setdefault(hashlib.sha256(unit["text"].encode()).hexdigest()[:8], text)
    return found


def pair(document: str, label: str, *texts: str) -> str:
    """The longer text is the premise, as in src/engine/comparison.rs."""
    hypothesis, premise = sorted(texts, key=len)
    return json.dumps({"document": document, "label": label, "premise": premise, "hypothesis": hypothesis})


def main() -> None:
    labelled, draw = rows(Path(sys.argv[1])), random.Random(1)
    by_source: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for row in labelled:
        if re.fullmatch("[0-9a-f]{8}", row["rule"]):
            row["rule"] = wordings(Path(sys.argv[2], row["document"]))[row["rule"]]
        by_source[row["document"].split("--")[0]][row["rule"]] = stems(row["rule"])
    uses = Counter(stem for rules in by_source.values() for own in rules.values() for stem in own)

    def share(own: set[str], other: set[str]) -> float:
        def weight(some: set[str]) -> float:
            return sum(math.log(len(labelled) / (1 + uses[stem])) ** 2 for stem in sorted(some))

        return weight(own & other) / weight(own)

    for row in labelled:
        print(pair(row["document"], row["label"], row["rule"], row["rival"]))
        rules, rival = by_source[row["document"].split("--")[0]], stems(row["rival"])
        own = rules[row["rule"]]
        others = [rule for rule, each in rules.items() if max(share(own, each), share(each, own)) < MOST_LIKENESS]
        if others and draw.random() < UNRELATED_SHARE:
            _, nearest = max((share(rival, rules[rule]), rule) for rule in others)
            print(pair(row["document"], "neutral", nearest, row["rival"]))
        document = Path(sys.argv[2], row["document"])
        if "--descriptions" in sys.argv and draw.random() < DESCRIBED_SHARE:
            plain = [
                text for text in wordings(document).values() if not BINDS.search(text) and 3 < text.count(" ") < 45
            ]
            near = [(share(rival, stems(text)), text) for text in plain if share(own, stems(text)) < MOST_LIKENESS]
            if near:
                print(pair(row["document"], "neutral", max(near)[1], row["rival"]))


if __name__ == "__main__":
    main()
