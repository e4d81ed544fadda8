"""The template environment, in which strangers' text stays text."""

import time
from collections.abc import Sequence
from functools import cache
from posixpath import commonpath, dirname

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.views import wording
from bot.views.escape import plain
from bot.views.risk import CODE_SPAN, main_reasons
from models.text import counted

LONGEST_TEXT = 1000


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        percent="{:.0%}".format,
        thousands="{:,}".format,
        counted=counted,
        day=wording.day,
        ago=_ago,
        with_code=_with_code,
        verbatim=_verbatim,
        shared_folder=_shared_folder,
    )
    environment.globals.update(wording=wording, main_reasons=main_reasons, plain=plain)
    return environment


def _printable(value: object) -> object:
    """Escaping leaves control characters and bidirectional overrides, which could disguise a message."""
    return plain(value, LONGEST_TEXT) if isinstance(value, str) and not isinstance(value, Markup) else value


def _verbatim(text: str, most_lines: int = 1) -> Markup:
    """With its indentation and line breaks. `plain` trims, so a mark guards each line's start."""
    lines = text.rstrip().split("\n")
    shown = [plain(f"|{line}", LONGEST_TEXT)[1:] for line in lines[:most_lines]]
    return Markup("\n").join(shown + ["…"] * (len(lines) > most_lines))


def _with_code(sentence: str) -> Markup:
    """Findings and reasons quote the repository in Markdown's code spans."""
    parts = CODE_SPAN.split(plain(sentence))  # Text, a code span, its fence, text, and so on.
    quoted = [
        Markup("<code>{}</code>").format(span[len(fence) : -len(fence)].strip())
        for span, fence in zip(parts[1::3], parts[2::3], strict=True)
    ]
    return Markup("").join(piece for pair in zip(parts[::3], [*quoted, ""], strict=True) for piece in pair)


def _ago(moment: float) -> str:
    minutes = int(time.time() - moment) // 60
    if minutes >= 24 * 60:
        return wording.day(moment)
    return f"{minutes // 60} h ago" if minutes >= 60 else f"{minutes} min ago" if minutes > 0 else "just now"


def _shared_folder(paths: Sequence[str]) -> str:
    """Said once above a list, which leaves each row the part that tells it apart."""
    folder = commonpath(list(map(dirname, paths))) if len(paths) > 1 else ""
    return folder and f"{folder}/"
