"""Time ordain beside its last release, spaCy and ONNX Runtime on the same texts. `benches/peers` installs them and runs this."""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODED_SENTENCES = 1000
WORDS_A_PAGE = 450

Measured = TypeVar("Measured", float, tuple[float, float])


@dataclass
class Bench:
    binary: str
    release: str
    texts: list[Path]
    scratch: Path
    runs: int

    def in_turn(self, *measures: Callable[[], Measured]) -> list[Measured]:
        """Each one's median. They take turns, so that a machine whose speed drifts favours none."""
        rounds = [[measure() for measure in measures] for _ in range(self.runs)]
        return [sorted(own)[self.runs // 2] for own in zip(*rounds, strict=True)]

    def output(self, *arguments: object) -> str:
        words = [self.binary, "--quiet", *map(str, arguments)]
        return subprocess.run(words, cwd=self.scratch, check=True, capture_output=True, text=True).stdout

    def encoder_speed(self, *arguments: object) -> float:
        return float(self.output("models", "time", *arguments))

    def ordain(self, *arguments: object) -> tuple[float, float]:
        return self.process(self.binary, "--quiet", *arguments)

    def process(self, *words: object) -> tuple[float, float]:
        """A command's processor seconds, which other work on the machine hardly changes, and its peak memory in MB."""
        with tempfile.TemporaryFile() as printed:
            child = subprocess.Popen(list(map(str, words)), cwd=self.scratch, stdout=printed)
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{words} failed")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def pages(self, count: int) -> Path:
        """The first pages of the longest text."""
        lines = max(self.texts, key=lambda path: path.stat().st_size).read_text(errors="replace").splitlines()
        totals = itertools.accumulate(len(line.split()) for line in lines)
        path = self.scratch / f"{count}-pages.txt"
        path.write_text(
            "\n".join(line for line, total in zip(lines, totals, strict=True) if total <= count * WORDS_A_PAGE)
        )
        return path


def onnx_speed(model: str, sentences: list[str]) -> Callable[[], float]:
    """Sentences a second, in batches of like length, which is the peer's best case."""
    import numpy
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(512)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, f"onnx/{model}.onnx"), options)

    def speed() -> float:
        started, ordered = time.perf_counter(), sorted(sentences, key=len)
        for start in range(0, len(ordered), 32):
            batch = tokenizer.encode_batch(ordered[start : start + 32])
            ids = numpy.array([each.ids for each in batch])
            mask = numpy.array([each.attention_mask for each in batch])
            session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})
        return len(sentences) / (time.perf_counter() - started)

    return speed


def encoder(bench: Bench) -> None:
    outlines = (bench.output("outline", path, "--format", "json") for path in bench.texts)
    units = [json.loads(line)["text"] for outline in outlines for line in outline.splitlines()]
    sentences = units[:: max(1, len(units) // ENCODED_SENTENCES)][:ENCODED_SENTENCES]
    path = bench.scratch / "sentences"
    path.write_text("\n".join(sentences))
    for precision, model, flags in [("int8", "model_quantized", []), ("f32", "model", ["--full-precision"])]:
        theirs, ours = bench.in_turn(onnx_speed(model, sentences), partial(bench.encoder_speed, path, *flags))
        print(f"encoder, {precision}: {ours:.0f} sentences/s; ONNX Runtime {theirs:.0f}; ratio {ours / theirs:.2f}")


def build(bench: Bench) -> None:
    parse = "import spacy, sys; list(spacy.load('en_core_web_sm', exclude=['ner']).pipe(open(p, errors='replace').read() for p in sys.argv[1:]))"
    measured = bench.in_turn(
        lambda: bench.ordain("build", *bench.texts, "--no-cache"),
        lambda: bench.process(bench.release, "--quiet", "build", *bench.texts, "--no-cache", "--out", "released"),
        lambda: bench.process(sys.executable, "-c", parse, *bench.texts),
    )
    ours, _ = measured[0]
    for name, (seconds, memory) in zip(("whole build", "the release's", "spaCy's parse"), measured, strict=True):
        print(f"{name}: {seconds:.1f} s, {memory:.0f} MB; ours takes {ours / seconds:.2f} times as long")


def comply(bench: Bench) -> None:
    lists = sorted((Path(__file__).parents[1] / "ontologies/requirements").glob("*.jsonl"))
    rows = [row for path in lists for row in path.read_text().splitlines()]
    (bench.scratch / "twenty.jsonl").write_text("\n".join(rows[:20]))
    arguments = ("comply", bench.pages(20), "--against", "twenty.jsonl", "--no-cache")
    [(seconds, memory)] = bench.in_turn(lambda: bench.ordain(*arguments))
    print(f"comply, 20 pages by 20 requirements: {seconds:.1f} s, {memory:.0f} MB")


def latency(bench: Bench) -> None:
    document, edits = bench.pages(60), itertools.count()
    original = document.read_text()
    bench.ordain("build", document)

    def rebuild() -> float:
        document.write_text(f"{original}\n\nClerks may view register {next(edits)}.\n")
        return bench.ordain("build", document)[0]

    print(f"rebuild of 60 pages after one edit: {bench.in_turn(rebuild)[0]:.2f} s")
    bench.ordain("build", Path(__file__).parents[1] / "examples/policies")
    request = ("decide", "--subject", "rigger", "--action", "view", "--resource", "stowage plan")
    print(f"decide: {1000 * bench.in_turn(lambda: bench.ordain(*request)[0])[0]:.0f} ms")


def main() -> None:
    parts = {part.__name__: part for part in (encoder, build, comply, latency)}
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("binary")
    cli.add_argument("release")
    cli.add_argument("texts", type=Path, help="a folder of .txt files")
    cli.add_argument("parts", nargs="*", default=list(parts), help=f"some of {', '.join(parts)}")
    cli.add_argument("--runs", type=int, default=3)
    arguments = cli.parse_args()
    texts = sorted(arguments.texts.resolve().glob("*.txt"))
    if not texts or set(arguments.parts) - set(parts):
        cli.error("name a folder that has .txt files, and only parts that are listed")
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts:
            parts[part](Bench(arguments.binary, arguments.release, texts, Path(scratch), arguments.runs))


if __name__ == "__main__":
    main()
