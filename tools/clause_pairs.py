"""Turn clauses that are tagged with the duties they meet into data for the judge.

Usage: python3 tools/clause_pairs.py train models/data/clauses CORPUS > pairs.jsonl
       python3 tools/clause_pairs.py held-out models/data/clauses CORPUS FOLDER

A clause's tag is a duty that it meets, `!duty` if it contradicts it, `~duty` if it only sounds like it, and `?duty` if
readers could differ. It is neutral on its list's other duties, except those that overlap with one that it meets.
"""

import csv
import json
import math
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from corpus_passages import passages

# Search hands the judge the clauses that sound most like a requirement, so those are the negatives that it must learn.
NEAREST_UNMET = 4
DRAWN_UNMET = 2
# Of the corpus's passages that bear on no duty, the share that is used.
UNTAGGED_SHARE = 0.5
# Each round draws other wordings and other negatives.
ROUNDS = 2


@dataclass
class Clause:
    source: str
    document: str
    text: str
    tags: list[str]

    def tagged(self, mark: str) -> list[str]:
        return [tag.lstrip("!~?") for tag in self.tags if tag.removeprefix(mark)[0].isalpha() and tag.startswith(mark)]


@dataclass
class Duties:
    name: str
    wordings: dict[str, list[str]]
    overlaps: dict[str, set[str]]
    clauses: list[Clause]

    def arguable(self, clause: Clause) -> set[str]:
        near = {other for duty in clause.tagged("") + clause.tagged("!") for other in self.overlaps[duty]}
        return (near - set(clause.tagged("~"))) | set(clause.tagged("?"))


def rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall("[a-z]+", text.lower())}


def corpus_clauses(labels: Path, corpus: Path) -> Iterator[Clause]:
    tags: dict[str, dict[int, list[str]]] = defaultdict(dict)
    for row in rows(labels):
        tags[row["document"]][int(row["offset"])] = row["duties"].split()
    for document, own in tags.items():
        texts = dict(passages(corpus / document))
        if lost := own.keys() - texts.keys():
            sys.exit(f"{document} has no passage at {min(lost)}; is it the revision that sources.csv names?")
        yield from (Clause(labels.stem, document, text, own.get(offset, [])) for offset, text in texts.items())


def read_lists(folder: Path, corpus: Path) -> Iterator[Duties]:
    for path in sorted(folder.glob("duties/*.tsv")):
        duties = Duties(path.stem, defaultdict(list), defaultdict(set), [])
        for row in rows(path):
            duties.wordings[row["duty"]].append(row["text"])
            for other in row["overlaps"].split():
                duties.overlaps[row["duty"]].add(other)
                duties.overlaps[other].add(row["duty"])
        for written in sorted(folder.glob(f"written/{path.stem}*.tsv")):
            for row in rows(written):
                duties.clauses.append(Clause(written.stem, row["document"], row["text"], row["duties"].split()))
        for labels in folder.glob(f"{path.stem}-corpus.tsv"):
            duties.clauses.extend(corpus_clauses(labels, corpus))
        if unknown := {tag.lstrip("!~?") for each in duties.clauses for tag in each.tags} - duties.wordings.keys():
            sys.exit(f"{path} lacks the duty {min(unknown)}")
        yield duties


def pairs(duties: Duties, clause: Clause, counts: Counter[str], draw: random.Random) -> Iterator[tuple[str, str]]:
    """Hypotheses for a clause, with their labels."""
    for mark, label in (("", "entailment"), ("!", "contradiction"), ("~", "neutral")):
        tagged = clause.tagged(mark)
        for duty in tagged:
            count = min(1 if len(tagged) > 2 or mark == "~" else 2, len(duties.wordings[duty]))
            yield from ((text, label) for text in draw.sample(duties.wordings[duty], count))
    taken = {tag.lstrip("!~?") for tag in clause.tags} | duties.arguable(clause)
    unmet = [draw.choice(texts) for duty, texts in duties.wordings.items() if duty not in taken]
    own = stems(clause.text)
    unmet.sort(key=lambda text: sum(1 / math.sqrt(counts[stem]) for stem in sorted(own & stems(text))))
    if clause.tags:
        yield from ((text, "neutral") for text in draw.sample(unmet[-NEAREST_UNMET:], DRAWN_UNMET))
    elif draw.random() < UNTAGGED_SHARE:
        yield unmet[-1], "neutral"


def print_pairs(duties: Duties, held_out: set[str]) -> None:
    counts = Counter(stem for clause in duties.clauses for stem in stems(clause.text))
    draw = random.Random(1)
    for clause in [each for each in duties.clauses if each.document not in held_out] * ROUNDS:
        for text, label in pairs(duties, clause, counts, draw):
            pair = {"premise": clause.text, "hypothesis": text, "label": label}
            print(json.dumps({"document": duties.name, "source": clause.source, **pair}))


def verdicts(duties: Duties, clauses: list[Clause]) -> dict[str, str]:
    """An arguable duty has none."""
    found = dict.fromkeys(duties.wordings, "not-addressed")
    for duty in {duty for clause in clauses for duty in duties.arguable(clause)}:
        del found[duty]
    for mark, verdict in (("", "met"), ("!", "contradicted")):
        found |= {duty: verdict for clause in clauses for duty in clause.tagged(mark)}
    return found


def write_held_out(duties: Duties, held_out: set[str], out: Path) -> None:
    """The requirements, and documents with their verdicts. A long written document is dealt into two with gaps."""
    documents: dict[str, list[Clause]] = {}
    for name in sorted(held_out & {clause.document for clause in duties.clauses}):
        own = [clause for clause in duties.clauses if clause.document == name]
        if "/" in name or len(own) <= 12:
            documents[Path(name).stem] = own
        else:
            documents |= {f"{name}-1": own[::2], f"{name}-2": own[1::2]}
    if not documents:
        return
    write_lines(out / f"{duties.name}.jsonl", [{"id": duty, "text": own[0]} for duty, own in duties.wordings.items()])
    labelled = [
        {
            "doc": name,
            "text": "\n\n".join(each.text for each in own),
            "labels": {duty: {"verdict": verdict, "evidence": []} for duty, verdict in verdicts(duties, own).items()},
        }
        for name, own in documents.items()
    ]
    write_lines(out / f"{duties.name}.labelled", labelled)


def write_lines(path: Path, lines: Iterable[object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")


def main(task: str, folder: str, corpus: str, out: str = ".") -> None:
    held_out = set((Path(folder) / "held-out.txt").read_text(encoding="utf-8").split())
    for duties in read_lists(Path(folder), Path(corpus)):
        if task == "train":
            print_pairs(duties, held_out)
        else:
            write_held_out(duties, held_out, Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
