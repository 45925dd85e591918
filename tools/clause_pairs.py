"""Turn clauses that are tagged with the duties they meet into pairs for `ordain train nli`.

Usage: python3 tools/clause_pairs.py duties.tsv processing.tsv > pairs.jsonl
"""

import csv
import json
import math
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

WORDINGS_MET = 2
# Search hands the judge the clauses that sound most like a requirement, so those are the negatives that it must learn.
NEAREST_UNMET = 3


def rows(path: str) -> list[dict[str, str]]:
    return list(
        csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    )


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall("[a-z]+", text.lower())}


def main(duties: str, clauses: str) -> None:
    wordings = defaultdict(list)
    for row in rows(duties):
        wordings[row["duty"]].append(row["text"])
    counts = Counter(stem for row in rows(clauses) for stem in stems(row["text"]))
    draw = random.Random(1)
    for row in rows(clauses):
        met, own = row["duties"].split(), stems(row["text"])
        unmet = [draw.choice(texts) for duty, texts in wordings.items() if duty not in met]
        nearness = {text: sum(1 / math.sqrt(counts[stem]) for stem in sorted(own & stems(text))) for text in unmet}
        pairs = [(text, "entailment") for duty in met for text in draw.sample(wordings[duty], WORDINGS_MET)]
        pairs += [(text, "neutral") for text in sorted(unmet, key=nearness.__getitem__)[-NEAREST_UNMET:]]
        for text, label in pairs:
            print(json.dumps({"document": row["document"], "premise": row["text"], "hypothesis": text, "label": label}))


if __name__ == "__main__":
    main(*sys.argv[1:])
