"""Split a Markdown document into passages that are known by their offsets, so that labels need none of its text."""

import re
from collections.abc import Iterator
from pathlib import Path

MARKER = r"[ \t>]*(?:[-*+]|\d+[.)]|[a-z][.)]|\([a-z0-9]+\))[ \t]+"
BLOCK = re.compile(rf"^[^\n]*\S[^\n]*(?:\n(?!{MARKER}|[#|])[^\n]*\S[^\n]*)*|", re.MULTILINE)
SENTENCE = re.compile(r"\S.*?(?:(?<!\be\.g)(?<!\bi\.e)(?<!\d)[.!?](?=\s+[A-Z*])|\Z)", re.DOTALL)
FEWEST_WORDS = 5


def plain(markdown: str) -> str:
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", re.sub(f"^{MARKER}", "", markdown))
    text = re.sub(r"\{\{.*?\}\}", "the company", re.sub(r"<[^>]*>|[*`]|!!! \w+", "", text))
    return " ".join(text.split())


def passages(path: Path) -> Iterator[tuple[int, str]]:
    """Each sentence's offset in characters, and its words after the lead-in of its list."""
    source, lead_in = path.read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(re.sub(r"(?m)^#.*", lambda heading: " " * len(heading[0]), source)):
        if not block[0]:
            continue
        marker = re.match(MARKER, block[0])
        start, lead_in = (marker.end(), lead_in) if marker else (0, "")
        for place, sentence in enumerate(SENTENCE.finditer(block[0], start)):
            words = plain(sentence[0])
            if words.endswith(":"):
                lead_in = words
                continue
            if marker and place == 0 and not (words[:1].isupper() and words.endswith(".") and words.count(" ") > 9):
                words = f"{lead_in} {words}".strip()
            if len(words.split()) >= FEWEST_WORDS and "|" not in words:
                yield block.start() + sentence.start(), words
