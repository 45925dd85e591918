"""Fit the weights that turn the judge's signs into verdicts.

Usage: python3 tools/fit_calibration.py held-out CONTRACTS > held-out.labelled
       python3 tools/fit_calibration.py fit SIGNS... > models/calibration.json

`held-out` keeps the labelled documents that `ordain train` does not learn from. SIGNS come from `ordain dataset --signs`.
`fit` reports on standard error how each document fares under weights that were fitted without it.
"""

import hashlib
import json
import math
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

VERDICTS = ["met", "contradicted", "not-addressed"]
NEARNESS = ["distance", "likeness", "coverage"]
NAMES = ["base", "inference", *NEARNESS]
# The weights for meeting, and then those for contradicting.
START = [-1.0, 1.0, 0.0, 0.0, 0.0, -2.0, 1.0, 0.0, 0.0, 0.0]
# Contradictions are few, so weights are drawn towards zero.
PENALTY = [0.01 if name == "base" else 0.15 for name in NAMES] * 2
STEPS = 12
# A full step overshoots when it changes which passages are best.
STEP_SIZE = 0.6
FOLDS = 4
SURE = 0.695

Vector = list[float]
ZEROS = [0.0] * len(NAMES)


@dataclass
class Case:
    regulation: str
    document: str
    requirement: str
    verdict: int
    # For each demand, its candidates' features, each with the most log odds that the candidate can have.
    demands: list[list[tuple[Vector, float]]]
    against: list[Vector]


def read_case(line: str) -> Case:
    def features(signs: dict[str, float], inferred: str) -> Vector:
        return [1.0, signs[inferred], *(signs[name] for name in NEARNESS)]

    row = json.loads(line)
    demands = [[(features(it["signs"], "entailment") + ZEROS, it["ceiling"]) for it in own] for own in row["demands"]]
    against = [ZEROS + features(it["signs"], "contradiction") for own in [row["whole"], *row["demands"]] for it in own]
    return Case(
        row["regulation"], row["document"], row["requirement"], VERDICTS.index(row["verdict"]), demands, against
    )


def dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def judge(case: Case, weights: Vector) -> tuple[Vector, list[Vector]]:
    """The verdicts' probabilities as src/comply/judge.rs has them, and the features that each one's log odds rest on."""

    def scored(features: Vector, ceiling: float = math.inf) -> tuple[float, Vector]:
        odds = dot(features, weights)
        return (odds, features) if odds < ceiling else (ceiling, ZEROS * 2)

    meeting = min(max(scored(*candidate) for candidate in own) for own in case.demands)
    best = [meeting, max(map(scored, case.against)), (0.0, ZEROS * 2)]
    shares = [math.exp(odds) for odds, _ in best]
    return [share / sum(shares) for share in shares], [features for _, features in best]


def solve(matrix: list[Vector], values: Vector) -> Vector:
    """By Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix."""
    rows = [[*row, value] for row, value in zip(matrix, values, strict=True)]
    for place in range(len(rows)):
        pivot = [cell / rows[place][place] for cell in rows[place]]
        rows = [[cell - row[place] * own for cell, own in zip(row, pivot, strict=True)] for row in rows]
        rows[place] = pivot
    return [row[-1] for row in rows]


def fit(cases: list[Case]) -> Vector:
    """Newton's method on the labelled verdicts' likelihood.

    A list counts as the root of its size. A long one is mostly not addressed, and would teach that to the others.
    """
    roots = {name: math.sqrt(size) for name, size in Counter(case.regulation for case in cases).items()}
    weights, places = START, range(len(START))
    for _ in range(STEPS):
        slope = [penalty * weight for penalty, weight in zip(PENALTY, weights, strict=True)]
        curvature = [[PENALTY[i] * (i == j) for j in places] for i in places]
        for case in cases:
            (meets, contradicts, _), features = judge(case, weights)
            first, second, _ = features
            share = len(cases) / sum(roots.values()) / roots[case.regulation]
            mean = [meets * first[i] + contradicts * second[i] for i in places]
            for i in places:
                slope[i] += share * (mean[i] - features[case.verdict][i])
                for j in places:
                    moment = meets * first[i] * first[j] + contradicts * second[i] * second[j]
                    curvature[i][j] += share * (moment - mean[i] * mean[j])
        weights = [weight - STEP_SIZE * step for weight, step in zip(weights, solve(curvature, slope), strict=True)]
    return weights


def cross_validate(cases: list[Case]) -> list[tuple[Case, Vector]]:
    documents = sorted({(case.regulation, case.document) for case in cases})
    folds = [documents.index((case.regulation, case.document)) % FOLDS for case in cases]
    weights = [fit([case for case, own in zip(cases, folds, strict=True) if own != fold]) for fold in range(FOLDS)]
    return [(case, judge(case, weights[own])[0]) for case, own in zip(cases, folds, strict=True)]


def summary(judged: list[tuple[Case, Vector]]) -> str:
    def percent(hits: list[bool]) -> str:
        return f"{100 * sum(hits) / len(hits):.1f}" if hits else "-"

    answers = [(case.verdict, shares.index(max(shares)), max(shares) >= SURE) for case, shares in judged]
    labels: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for case, _ in judged:
        labels[case.regulation, case.requirement][case.verdict] += 1
    return (
        f"{len(judged)} verdicts, right {percent([label == given for label, given, _ in answers])}"
        f", commonest {100 * sum(max(own.values()) for own in labels.values()) / len(judged):.1f}"
        f", met precision {percent([label == 0 for label, given, _ in answers if given == 0])}"
        f" recall {percent([given == 0 for label, given, _ in answers if label == 0])}"
        f", unmarked {percent([sure for _, _, sure in answers])}"
        f" right {percent([label == given for label, given, sure in answers if sure])}"
        f", log loss {-sum(math.log(shares[case.verdict]) for case, shares in judged) / len(judged):.3f}"
    )


def held_out(lines: list[str]) -> list[str]:
    """One document in eight by the hash of its name, and the one with the lowest, as in `Example::split`."""
    hashes = [hashlib.sha256(json.loads(line)["doc"].encode()).digest() for line in lines]
    return [line for line, own in zip(lines, hashes, strict=True) if own[0] % 8 == 0 or own == min(hashes)]


def main(task: str, *paths: str) -> None:
    lines = [line for path in paths for line in Path(path).read_text(encoding="utf-8").split("\n") if line]
    if task == "held-out":
        print("\n".join(held_out(lines)))
        return
    cases = [read_case(line) for line in lines]
    judged = cross_validate(cases)
    for name in sorted({case.regulation for case in cases}):
        print(f"{name}: {summary([each for each in judged if each[0].regulation == name])}", file=sys.stderr)
    print(f"all: {summary(judged)}", file=sys.stderr)
    weights = iter(fit(cases))
    sides = {side: {name: round(next(weights), 2) for name in NAMES} for side in ("meeting", "contradicting")}
    print(json.dumps(sides, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
