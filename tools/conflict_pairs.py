"""Prints labelled pairs for `ordain train nli`, with the words of each sentence that it names by id.

Usage: conflict_pairs.py LABELS BUILD... where each BUILD is the output folder of a build of one source's documents.
"""

import json
import sys
from pathlib import Path
from typing import Any

Sentences = dict[str, dict[str, Any]]

LEAD_IN_WORDS = 24


def wording(sentences: Sentences, sentence: dict[str, Any]) -> str:
    """A sentence after its lead-ins, as src/compare/statement.rs puts it."""
    text: str = sentence["text"]
    above = sentences.get(sentence["parent"])
    if above and " | " in above["text"] and " | " in text:
        return "; ".join(
            f"{name}: {cell}" for name, cell in zip(above["text"].split(" | "), text.split(" | "), strict=False)
        )
    while above and not above["heading"] and not above["text"].endswith((".", "!", "?")):
        text = " ".join([*above["text"].split(" ")[-LEAD_IN_WORDS:], text])
        above = sentences.get(above["parent"])
    return text


def main() -> None:
    lines = (
        line
        for build in sys.argv[2:]
        for line in Path(build, "sentences.jsonl").read_text(encoding="utf-8").split("\n")
    )
    sentences: Sentences = {row["id"]: row for row in map(json.loads, filter(None, lines))}
    for row in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()[1:]:
        document, label, *cells = row.split("\t")
        premise, hypothesis = (wording(sentences, sentences[cell]) if cell.startswith("s-") else cell for cell in cells)
        print(json.dumps({"document": document, "label": label, "premise": premise, "hypothesis": hypothesis}))


if __name__ == "__main__":
    main()
