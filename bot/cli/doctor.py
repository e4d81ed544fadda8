import click

from bot.cli.common import example, write_output
from bot.errors import EmblemError


@click.command(epilog=example("emblem doctor"))
def doctor() -> None:
    """Check the App's settings, key, git, database and permissions."""
    from bot.doctor import diagnose
    from bot.settings import Settings
    from bot.views.escape import plain

    problems = []
    for finding in diagnose(Settings.from_environment()):
        verdict = click.style("ok  ", fg="green") if finding.is_ok else click.style("FAIL", fg="red")
        write_output(f"{verdict}  {finding.subject:<14}{plain(finding.detail)}")
        if not finding.is_ok:
            problems.append(finding)
    if problems:
        raise EmblemError(problems[0].detail)
