"""Text as words, for every model that reads it."""

import re

# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_WORD = re.compile(r"[A-Z]?[a-zÀ-ÖØ-öø-ӿ가-힣]+(?:'t)?|[A-Z]+s?(?![a-z])|[ぁ-鿿]")
# Most Chinese and Japanese words are two characters long.
_TOKEN = re.compile(r"(?=([一-鿿]{2}))|([ァ-ー]{2,}|[^\W_ぁ-鿿]+)")
_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:(?<=(.))\1(?<![ls])(?:ing|ed)|ing|ie[ds]|e[ds]?|y|(?<![su])s)$")


def words(text: str) -> list[str]:
    """Lower-case words, with `snake_case`, `camelCase` and hyphens split and numbers dropped."""
    return " ".join(_WORD.findall(text)).lower().split()


def tokens(text: str) -> list[str]:
    """Runs of letters and digits as written, so that names such as `IPv6` and `macOS` stay whole."""
    return [pair or run for pair, run in _TOKEN.findall(text)]


def stem(word: str) -> str:
    """A key that the inflections of a lower-case word share: `handles` and `handling` give `handl`."""
    return _SUFFIX.sub("", word)


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 commit`, `1,200 commits`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
