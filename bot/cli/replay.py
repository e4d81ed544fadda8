from pathlib import Path

import click

from bot.cli.common import example, say


@click.command(epilog=example("emblem replay push.json", "emblem replay --event issues edited.json"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--event", help="The X-GitHub-Event name. Default: told from the payload's fields.")
def replay(file: Path, event: str | None) -> None:
    """Run a saved webhook payload through the App's handlers. It writes to GitHub."""
    from bot.github.credentials import require_credentials
    from bot.handlers.context import Runtime
    from bot.settings import Settings
    from bot.store.database import open_database
    from bot.worker import replay as replaying

    event, payload = replaying.read_payload(file, event)
    settings = Settings.from_environment()
    jobs = replaying.replay(
        Runtime(settings, open_database(settings), require_credentials(settings)), event, payload
    )
    for job in jobs:
        say(f"Ran {job.kind} for {job.origin.name}.")
    if not jobs:
        say(f"This {event} event {'calls for nothing' if payload.installation else 'names no installation'}.")
