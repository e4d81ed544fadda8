import click

from bot.cli.common import example, write_output
from bot.errors import EmblemError


@click.command(epilog=example("emblem doctor"))
def doctor() -> None:
    """Check the App: its settings, permissions, deliveries, database, jobs and repositories."""
    from bot.doctor.diagnosis import diagnose
    from bot.settings import Settings
    from bot.views.escape import plain

    problems = []
    for diagnosis in diagnose(Settings.from_environment()):
        verdict = click.style("ok  ", fg="green") if diagnosis.is_ok else click.style("FAIL", fg="red")
        write_output(f"{verdict}  {diagnosis.subject:<14}{plain(diagnosis.detail)}")
        if not diagnosis.is_ok:
            problems.append(diagnosis)
    if problems:
        raise EmblemError(problems[0].detail)
