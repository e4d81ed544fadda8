"""Tagging a commit message with types of change and of correction, from a vocabulary."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from models.message import parse_message
from models.references import without_tickets
from models.text import stem, tokens, words

OTHER = "other"

_stem = lru_cache(maxsize=50_000)(stem)


class Tags(NamedTuple):
    change: tuple[str, ...]  # (OTHER,) when nothing matches.
    correction: tuple[str, ...]


def stems(text: str) -> list[str]:
    return list(map(_stem, words(text)))


class Lexicon:
    """Finds the types whose words or phrases occur in a text."""

    def __init__(self, *entries_by_type: Mapping[str, Sequence[str]]) -> None:
        self._whole: dict[str, list[str]] = {}
        self._phrases: dict[str, list[tuple[list[str], str]]] = {}
        for source in entries_by_type:
            for name, entries in source.items():
                for entry in entries:
                    self._add(name, entry)

    def _add(self, name: str, entry: str) -> None:
        whole = tokens(entry.lower())
        if len(whole) == 1:
            self._whole.setdefault(whole[0], []).append(name)
        phrase = stems(entry)
        is_exact = entry.startswith("=") or (len(whole) == 1 and not whole[0].isalpha())
        if phrase and not is_exact:
            self._phrases.setdefault(phrase[0], []).append((phrase, name))

    def find(self, text: str) -> Iterator[str]:
        written = stems(text)
        for start, first in enumerate(written):
            for phrase, name in self._phrases.get(first, ()):
                if written[start : start + len(phrase)] == phrase:
                    yield name
        for token in tokens(text.lower()):
            yield from self._whole.get(token, ())


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))


class Tagger:
    """`extra` maps a type to more words for it. A name that the vocabulary lacks is a new type of change."""

    def __init__(self, extra: Mapping[str, Sequence[str]] | None = None) -> None:
        change, correction = vocabulary()["change"], vocabulary()["correction"]
        added = {name.strip().lower(): entries for name, entries in (extra or {}).items()}
        self._change = Lexicon(change, {name: added[name] for name in added if name not in correction})
        self._correction = Lexicon(correction, {name: added[name] for name in added if name in correction})

    def tag(self, message: str) -> Tags:
        subject, body, declared = parse_message(message)
        text = without_tickets(subject)
        change = [vocabulary()["declared"][declared.type]] if declared else []
        change += self._change.find(text)
        correction = list(self._correction.find(text))
        if not change and not correction:
            # Bodies mention much that the commit does not do, so they count only when the subject is silent.
            opening = without_tickets(body.partition("\n\n")[0])
            change, correction = list(self._change.find(opening)), list(self._correction.find(opening))
        return Tags(tuple(dict.fromkeys(change)) or (OTHER,), tuple(dict.fromkeys(correction)))
