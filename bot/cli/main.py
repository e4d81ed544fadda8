"""The entry point: finds each command's module on demand, and turns bad input into one line."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from bot.cli.common import example
from bot.errors import EmblemError
from bot.views.escape import plain

COMMANDS = """report risk suspects explain web label labels scan commits szz backtest topics study serve
    doctor replay forget action"""


class BadInput(click.ClickException):
    exit_code = 2


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except (click.exceptions.NoArgsIsHelpError, BrokenPipeError):
        raise
    except click.UsageError as error:
        raise BadInput(plain(error.format_message())) from error
    except (EmblemError, OSError) as error:
        raise BadInput(plain(str(error))) from error
    except Exception as error:
        database = sys.modules.get(
            "bot.store.database"
        )  # Slow to import, and not the cause unless it has been.
        if database and isinstance(error, database.DBAPIError):
            raise BadInput(plain(database.describe_failure(error))) from error
        raise


class LazyGroup(click.Group):
    """Command `x` is the attribute `<prefix>x` of the module `bot.cli.<prefix>x`."""

    def __init__(self, *args: Any, names: str, prefix: str = "", **options: Any) -> None:
        super().__init__(*args, **options)
        self._names, self._prefix = names.split(), prefix

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._names

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self._names and cmd_name not in self.commands:
            module = self._prefix + cmd_name
            self.add_command(getattr(import_module(f"bot.cli.{module}"), module), cmd_name)
        return self.commands.get(cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_line_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line_errors():
            return super().invoke(ctx)


@click.group(
    cls=LazyGroup,
    names=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=example("emblem report --repo ~/src/project"),
)
@click.version_option(package_name="emblem-bot", prog_name="emblem")
def emblem() -> None:
    """Show which commits deserve a closer look, learned from a repository's own bug fixes."""


@emblem.group(
    cls=LazyGroup,
    names="labels learners topics types",
    prefix="study_",
    epilog=example("emblem study labels labelled.csv --answers 50"),
)
def study() -> None:
    """Rerun the experiments behind the methods."""


def main() -> None:
    # The matrices are small: extra BLAS threads only spin, and take the cores that git needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A scan makes millions of lasting objects and almost no cycles, so frequent collections find nothing.
    gc.set_threshold(2_000_000 if sys.argv[1:2] in (["risk"], ["suspects"]) else 100_000, 20, 20)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    emblem(prog_name="emblem")
