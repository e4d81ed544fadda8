"""Patterns in the settings, as people write them. Each reader raises ValueError for one that cannot match."""

import re
from collections.abc import Sequence

from bot.project.config import path_spec

MAX_WILDCARDS = 4  # Path patterns become regular expressions, whose time grows with each wildcard.
REGULAR_EXPRESSION = r"^\^|\$$|\(.*\|.*\)|(?<=[^/])\.[*+](?=/)|^/?\.[*+]\\?\."
PATH_MISTAKES = {
    REGULAR_EXPRESSION: "is a regular expression; write it as in .gitignore",
    r"\\(?![ #!*?\[\]])|\\\*\*|\w\\\*": "has a backslash; separate folders with /",
    r"\{.*,.*\}": "has braces, which .gitignore patterns lack; list each choice",
    r"://|^~/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)": "is outside the repository; start from its top folder",
    r"/,? +\S|\S,? +\*\.|, +\S+/$": "holds several patterns; give each a line of its own",
    r"^#": "is a comment in .gitignore; write \\# for a name that starts with #",
}


def path_pattern(text: str, earlier: Sequence[str]) -> str:
    negation, pattern = ("!", text[1:]) if text.startswith("!") else ("", text)
    for mistake, problem in PATH_MISTAKES.items():
        if re.search(mistake, pattern):
            raise ValueError(f"{text} {problem}")
    if negation and not earlier:
        raise ValueError(f"{text} is an exception, so it must follow the pattern that it narrows")
    pattern = re.sub(r"^\./|/(?:\.?/)+", "/", pattern)
    try:
        is_valid = any(each.include for each in path_spec(pattern).patterns) and pattern.strip("/.")
    except (ValueError, re.error):
        is_valid = False
    if not is_valid or len(re.findall(r"\*+", pattern)) > MAX_WILDCARDS:
        raise ValueError(f"{text} is not a .gitignore pattern with at most {MAX_WILDCARDS} wildcards")
    return negation + pattern


def author_pattern(text: str, earlier: Sequence[str]) -> str:
    if address := re.fullmatch(r"[^<>]*<([^<>]+)>", text):
        return address[1]
    if re.search(r"^[\^!]|\$$|\\", text):
        raise ValueError(f"{text} matches no author; write a name, address or login, with * for any text")
    if text.startswith("@"):  # A domain, or else a login.
        return f"*{text}" if "." in text else text[1:]
    return text


def branch_pattern(text: str, earlier: Sequence[str]) -> str:
    if re.search(r"^[!/]|[\s\\^~:]|\$$|\{.*,", text):
        raise ValueError(f"{text} matches no branch; write its name, with * for any text")
    return text.removeprefix("refs/heads/") + "*" * text.endswith("/")
