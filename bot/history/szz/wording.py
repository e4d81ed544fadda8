"""The words of a message as hashes, to compare with other messages and with the names in code."""

import re
from zlib import crc32

from bot.history.blame.edits import WORD_BYTES
from models.text import stem

MESSAGE_LIMIT = 600
MOST_REMEMBERED = 200_000
# Stand-ins for a word too short to tell anything, and for one that points at another commit.
SHORT, REFERS = -1, -2
POINTER = re.compile(rb"(?=.*\d)[0-9a-f]{7,64}|[Cc]ommits?|[Rr]everts?")
TRAILER = re.compile(rb"\s*+(?:[A-Za-z]++(?:-[A-Za-z]++)++|Fixes|Cc|CC): ")
PULL_REQUEST = re.compile(rb"#\d")


class _Hashes(dict[bytes, int]):
    """A plain word counts by its stem, and an identifier as it stands. Quicker than `lru_cache`."""

    def __missing__(self, token: bytes) -> int:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        if len(token) < 3:
            found = SHORT
        elif POINTER.fullmatch(token):
            found = REFERS
        elif token.isalpha() and (token[1:].islower() or token.isupper()):
            found = crc32(stem(token.decode().lower()).encode())
        else:
            found = crc32(token)
        self[token] = found
        return found


_hash = _Hashes().__getitem__


def text_terms(text: str) -> set[int]:
    return set(map(_hash, text.encode(errors="replace").translate(WORD_BYTES).split())) - {SHORT, REFERS}


def body_terms(message: str) -> set[int]:
    """Leaves out trailers, and paragraphs that name a commit: they often quote its subject."""
    terms: set[int] = set()
    for paragraph in message[:MESSAGE_LIMIT].encode(errors="replace").split(b"\n\n")[1:]:
        if not (TRAILER.match(paragraph) or PULL_REQUEST.search(paragraph)):
            found = set(map(_hash, paragraph.translate(WORD_BYTES).split()))
            if REFERS not in found:
                terms |= found
    terms.discard(SHORT)
    return terms
