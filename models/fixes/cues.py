"""Finding the groups of words from cues.toml in a commit's subject and body."""

import re
import string
import tomllib
from functools import cache, lru_cache
from itertools import chain, pairwise
from pathlib import Path

from models.text import stem, words

_TABLE = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
CUES = {
    " ".join(map(stem, phrase.split("-"))): cue
    for cue, phrases in _TABLE["groups"].items()
    for phrase in phrases.split()
}
UNCLEAR_FIX = "unclear-fix"  # The word, but perhaps as a noun or an adjective.

_PUNCTUATION_TO_SPACE = bytes.maketrans(
    marks := string.punctuation.replace("_", "").replace("'", "").encode(), b" " * len(marks)
)
_IDENTIFIER = re.compile(r"\b[^\W_]*_\w*")
_FIX_AS_VERB = re.compile(
    r"(?:^\W*|[.,;:\]-] |\b(?:to|and|this|also|should|small|minor|quick) )fix(?:es)?\b"
    r"|\bfix(?:ed|ing|es)\b|\bfix(?: (?:for|an?|the|in|to|of)\b|[.,;:!)]| *$| *\(?#)",
    re.IGNORECASE | re.MULTILINE,
)
_FIXED_AS_ADJECTIVE = re.compile(
    r"\b(?:(?:a|the|of|for|with|use) fixed\b|fixed[- ](?=size|point|width|length))"
)
_PLAIN_WORDS = re.compile(r"[^\W\d_]{1,20}(?:['’ -][^\W\d_]{1,20})*")  # noqa: RUF001
_FIRST_UNSPACED = "\u3040"  # Kana, Han and Hangul come after it.


def stems(text: str) -> list[str]:
    if "fixed" in text:
        text = _FIXED_AS_ADJECTIVE.sub("constant ", text)
    chunks = text.split()
    if len(chunks) == 1:  # Words joined by underscores, not an identifier in a sentence.
        return list(_chunk_stems(text.replace("_", "-")))
    return list(chain.from_iterable(map(_chunk_stems, chunks)))


def phrases(found: list[str]) -> list[str]:
    """The stems, and each pair of neighbours."""
    return [*found, *map(" ".join, pairwise(found))]


def subject_cues(subject: str, said: list[str]) -> set[str]:
    cues = {CUES[phrase] for phrase in CUES.keys() & said}
    if "fix" in cues and "fix" in said and "fix" in subject.lower() and not _FIX_AS_VERB.search(subject):
        return cues - {"fix"} | {UNCLEAR_FIX}
    return cues


def body_words(body: str) -> list[bytes]:
    """Bodies are most of the text, so they are neither stemmed nor translated. Bytes split fastest."""
    return body.encode(errors="replace").lower().translate(_PUNCTUATION_TO_SPACE).split()


def body_cues(written: list[bytes]) -> set[str]:
    forms = _inflected_cues()
    return {forms[word] for word in forms.keys() & written}


def cue_words(subject: str) -> dict[str, str]:
    """For each cue in a subject, the first word or two that gave it, as written."""
    chunks = [part.strip(".,:;!?()[]") for part in subject.split()]
    found: dict[str, str] = {}
    for written in [*chunks, *map(" ".join, pairwise(chunks))]:
        # Only plain words are quoted. A name in code says little, and could be markup.
        if _PLAIN_WORDS.fullmatch(written) and (cue := CUES.get(" ".join(stems(written)))):
            found.setdefault(cue, written)
    return found


@lru_cache(maxsize=100_000)
def _chunk_stems(chunk: str) -> tuple[str, ...]:
    """An identifier stays whole, so that `error_code` says nothing about errors."""
    if "_" in chunk:
        return (*_chunk_stems(_IDENTIFIER.sub(" ", chunk)), *_IDENTIFIER.findall(chunk.lower()))
    if not chunk.isascii():
        chunk = _foreign(False).sub(_english, chunk.replace("’", "'"))  # noqa: RUF001
    return tuple(map(_word_stem, words(chunk)))


@lru_cache(maxsize=100_000)
def _word_stem(word: str) -> str:
    found = _foreign(True).fullmatch(word)
    return stem(_english(found).strip() if found else word)


def _english(found: re.Match[str]) -> str:
    return f" {found.lastgroup} "


@cache
def _foreign(in_ascii: bool) -> re.Pattern[str]:
    """Each group is named for its English word. The last groups come first, as they hold the exceptions."""

    def pattern(word: str) -> str:
        if word[0] >= _FIRST_UNSPACED:
            return word + "[가-힣]*"  # With any Korean particle.
        return rf"\b{word[:-1]}\w*" if word.endswith("*") else rf"\b{word}\b"

    groups = (
        f"(?P<{english}>{'|'.join(pattern(w) for w in listed.split() if w.isascii() == in_ascii) or '(?!)'})"
        for english, listed in reversed(_TABLE["translations"].items())
    )
    return re.compile("|".join(groups), 0 if in_ascii else re.IGNORECASE)


@cache
def _inflected_cues() -> dict[bytes, str]:
    return {
        form.encode(): cue
        for root, cue in CUES.items()
        if " " not in root
        for ending in ("", "e", "s", "es", "ed", "ing", "y", "ies", "ied", f"{root[-1]}ed", f"{root[-1]}ing")
        if stem(form := root + ending) == root
    }
