"""`emblem suspects`"""

import sys
from typing import BinaryIO

import click

from bot.cli.common import example, format_option, open_project, repo_option, write_output
from bot.errors import EmblemError

NOT_TEXT = (b"\x1f\x8b", b"PK\x03\x04", b"\x7fELF")


@click.command(epilog=example("emblem suspects crash.txt --good v1.4.0", "pytest 2>&1 | emblem suspects"))
@click.argument("file", type=click.File("rb"), required=False, metavar="[FILE | -]")
@click.option("--good", metavar="REV", help="A revision that worked. Default: search all of history.")
@click.option("--bad", metavar="REV", default="HEAD", help="The revision that failed. Default: HEAD.")
@click.option(
    "--path", "paths", multiple=True, metavar="PATH", help="Only commits that touch this file or folder."
)
@click.option(
    "--limit", type=click.IntRange(1, 50), default=5, show_default=True, help="Most suspects to list."
)
@format_option("text", "markdown", "json")
@repo_option
def suspects(
    file: BinaryIO | None,
    good: str | None,
    bad: str,
    paths: tuple[str, ...],
    limit: int,
    output_format: str,
    repo: str,
) -> None:
    """Find the commits that most likely caused a failure.

    Give it a traceback, a sanitizer's report, a compiler's error, a failing test's output, a whole CI log
    or the text of an issue, in FILE or on standard input.
    """
    from bot.analysis.failures.failure import parse_failure
    from bot.analysis.suspects.ranking import find_suspects
    from bot.project.links import commit_address
    from bot.views.suspects import suspects_json, suspects_markdown, suspects_text

    stdin = sys.stdin.buffer
    text = "" if file is None and stdin.isatty() else _read(file or stdin)
    if not text.strip() and not paths:
        raise EmblemError(
            "there is no failure to read; give a file, or pipe in a trace, a log or an issue's text"
        )
    failure, project = parse_failure(text), open_project(repo)
    result = find_suspects(project, failure, good, bad, paths, limit)
    if output_format == "markdown":
        write_output(suspects_markdown(result, commit_address(project)))
    else:
        write_output(suspects_json(result) if output_format == "json" else suspects_text(result))


def _read(file: BinaryIO) -> str:
    import webencodings

    from bot.analysis.failures.logs import SIZE_LIMIT, check_size

    data = file.read(SIZE_LIMIT + 1)
    check_size(len(data))
    if data.startswith(NOT_TEXT):
        raise EmblemError(
            "the failure is an archive or a core dump; give its text, unpacked or as gdb prints it"
        )
    return webencodings.decode(data, "utf-8")[0]
