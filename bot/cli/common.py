"""Options and output that commands share. Heavy imports wait until a command runs, to keep --help quick."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bot.errors import EmblemError

if TYPE_CHECKING:
    from bot.analysis.snapshot import Snapshot
    from bot.project.config import ConfigError
    from bot.project.project import Project


def _one_repo(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> str:
    if len(set(given)) > 1:
        raise click.UsageError("--repo is given more than once; this command reads one repository at a time")
    return given[0]


repo_option = click.option(
    "--repo",
    default=["."],
    multiple=True,
    callback=_one_repo,
    metavar="REPO",
    help="A clone, a git URL, or the owner/name of a repository that the App tracks. Default: here.",
)


def format_option(*names: str) -> Callable[[Any], Any]:
    """Passes `output_format`; the first name is the default."""
    choices = click.Choice(names, case_sensitive=False)
    return click.option("--format", "output_format", type=choices, default=names[0], show_default=True)


def example(*commands: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  {command}" for command in commands)


def say(message: str) -> None:
    click.echo(message, err=True)


def write_output(text: str, path: Path | None = None) -> None:
    text = text if text.endswith("\n") else text + "\n"
    if path is None:
        # NO_COLOR and pipes both get the text without its styles.
        click.echo(text, nl=False, color=False if os.environ.get("NO_COLOR") else None)
        return
    try:
        path.write_text(click.unstyle(text), encoding="utf-8", errors="replace")
    except OSError as error:
        raise EmblemError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `advance(done, total)`. The bar appears on a terminal, once there is work to show."""
    bar, shown = None, 0

    def advance(done: int, total: int) -> None:
        nonlocal bar, shown
        if bar is None and done < total and sys.stderr.isatty():
            bar = click.progressbar(length=total, label=description, file=sys.stderr)
        if bar is not None:
            bar.length = total
            bar.update(done - shown)
            shown = done

    try:
        yield advance
    finally:
        if bar is not None:
            click.echo("\r\033[K\033[?25h", err=True, nl=False)  # Erase the line, and show the cursor again.


def open_project(repo: str) -> "Project":
    """The project that `--repo` names, with its history up to date."""
    from bot.analysis.pipeline import Pipeline
    from bot.project.locate import locate
    from bot.settings import Settings

    project = locate(Settings.from_environment(), repo)
    with progress_bar("Reading history") as advance:
        project.fetch_and_scan(advance)
    warn(project, Pipeline(project).config_error)
    return project


def warn(project: "Project", error: "ConfigError | None") -> None:
    """Say what keeps the results from being those that the user expects."""
    from bot.views.settings import config_error_text

    if project.history.is_shallow:
        say("This clone is shallow, so older commits cannot be blamed. `git fetch --unshallow` gets them.")
    if error:
        say(config_error_text(error))


def open_snapshot(repo: str) -> "tuple[Project, Snapshot]":
    from bot.analysis.pipeline import retrain

    project = open_project(repo)
    return project, retrain(project)
