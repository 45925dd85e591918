"""Turn two public sets into training examples for `ordain train classifier`.

Usage: python3 tools/classifier_data.py promise.jsonl dod-responsibilities.jsonl 8 > public.jsonl

The responsibilities outnumber every other kind of sentence, so only one in so many is kept.
"""

import json
import sys
from pathlib import Path
from typing import Any

# Most of PROMISE's security and legal requirements are what ordain calls policy, so their label would mislead.
OVERLAPS_POLICY = {"SE", "L"}


def rows(path: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def main(promise: str, responsibilities: str, one_in: str = "8") -> None:
    for row in rows(promise):
        if row["label"] not in OVERLAPS_POLICY:
            label = "functional" if row["label"] == "F" else "non-functional"
            print(json.dumps({"document": f"promise-{row['project']}", "text": row["text"], "class": label}))
    for row in [row for row in rows(responsibilities) if row["label"] == 1][:: int(one_in)]:
        print(json.dumps({"document": row["doc"], "text": row["text"], "class": "policy"}))


if __name__ == "__main__":
    main(*sys.argv[1:])
