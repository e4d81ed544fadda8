"""`emblem scan`"""

import click

from bot.cli.common import example, open_snapshot, repo_option, write_output


@click.command(epilog=example("emblem scan --repo ~/src/project"))
@repo_option
def scan(repo: str) -> None:
    """Read new commits, train the models and print a summary."""
    from bot.views.scan import scan_text

    write_output(scan_text(open_snapshot(repo)[1]))
