"""Mistakes in a repository's settings file."""

from bot.project.config import ConfigError
from bot.views.escape import code_span, plain

WHAT_APPLIES = "The rest of the file applies; what a mistake spoils keeps its last valid value."


def config_error_text(error: ConfigError) -> str:
    lines = [f"Mistake in {each.path}, line {each.line}: {plain(each.problem, 300)}" for each in error.all]
    return "\n".join([*lines, WHAT_APPLIES])


def config_error_note(error: ConfigError | None) -> str:
    """As Markdown."""
    if error is None:
        return ""
    lines = [
        f"**Mistake in `{each.path}`, line {each.line}:** {code_span(each.problem, 300)}"
        for each in error.all
    ]
    return "\\\n".join([*lines, WHAT_APPLIES])
