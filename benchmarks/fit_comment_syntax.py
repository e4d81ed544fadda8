"""Rebuilds bot/history/blame/comments.json by showing each of Pygments' lexers a few samples.

Loading lexers during a command would take a tenth of its time.
"""

import json
from collections import defaultdict
from collections.abc import Iterable

from pygments.lexers import find_lexer_class, get_all_lexers
from pygments.token import Comment, String

from bot.history.blame.syntax import COMMENT_FORMS, DOCSTRING

LINE_COMMENTS = ("//", "#", "--", ";", "%", "!")
BLOCK_COMMENTS = ("/* */", "<!-- -->", "(* *)", "{- -}", "--[[ ]]", "#= =#")
# Where several lexers claim an ending and one is nearly always meant.
USUAL_LEXER = {
    ".h": "C",
    ".html": "HTML",
    ".pl": "Perl",
    ".r": "S",
    ".sql": "SQL",
    ".v": "verilog",
    ".xml": "XML",
}


def lexers_by_name() -> dict[str, list[str]]:
    """For each file name or ending, in lower case."""
    names = defaultdict(list)
    for name, _, patterns, _ in get_all_lexers(plugins=False):
        for pattern in patterns:
            names[pattern.lower().removeprefix("*")].append(name)
    plain = {key: found for key, found in names.items() if not set(key) & set("*?[")}
    return plain | {ending: [name] for ending, name in USUAL_LEXER.items()}


def comment_forms(lexer_names: Iterable[str]) -> list[str]:
    """Those on which all of these lexers agree."""
    lexers = [lexer(startinline=True) for name in lexer_names if (lexer := find_lexer_class(name))]

    def reads_as(kind: tuple[str, ...], sample: str) -> bool:
        tokens = [
            token for lexer in lexers for token, part in lexer.get_tokens(sample + "\n") if part.strip()
        ]
        return all(token[: len(kind)] == kind and token not in Comment.Preproc for token in tokens)

    blocks = [
        form for form in BLOCK_COMMENTS if reads_as(Comment, form.replace(" ", " some words\nmore words "))
    ]
    lines = [marker for marker in LINE_COMMENTS if reads_as(Comment, f"{marker} some words")]
    docstring = [DOCSTRING] if reads_as(String.Doc, f"{DOCSTRING}some words{DOCSTRING}") else []
    # A lexer that takes all plain text for a comment tells nothing.
    return [] if reads_as(Comment, "some words") else [*lines, *blocks[:2], *docstring]


if __name__ == "__main__":
    table = {key: comment_forms(names) for key, names in sorted(lexers_by_name().items())}
    rows = [f"{json.dumps(key)}: {json.dumps(forms)}" for key, forms in table.items() if forms]
    COMMENT_FORMS.write_text("{\n" + ",\n".join(rows) + "\n}\n")
