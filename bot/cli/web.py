"""`emblem web`"""

import click

from bot.cli.common import example, write_output
from bot.errors import EmblemError


@click.command(epilog=example("emblem web", "emblem web --repo ~/src/one --repo ~/src/two --port 8080"))
@click.option(
    "--repo",
    "repos",
    multiple=True,
    default=["."],
    metavar="REPO",
    help="As for other commands. May be repeated.",
)
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="Default: any that is free.")
def web(repos: tuple[str, ...], port: int) -> None:
    """Read the report and answer questions in a browser, on this machine only."""
    import logging
    import os
    import signal

    from waitress.server import create_server

    from bot.project.locate import locate
    from bot.settings import Settings
    from bot.web.local import LocalSite, create_local_app

    settings = Settings.from_environment()
    app, link = create_local_app(LocalSite([locate(settings, repo) for repo in dict.fromkeys(repos)]))
    try:
        listener = create_server(app, host="127.0.0.1", port=port)
    except OSError as error:
        raise EmblemError(f"cannot listen on 127.0.0.1:{port}: {error.strerror}") from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    address = f"http://127.0.0.1:{getattr(listener, 'effective_port', port)}"
    write_output(f"Open {address}{link}\nThe link works once. Ctrl-C stops.")
    listener.run()
    listener.close()
    os._exit(0)  # A scan need not finish: it resumes where it stopped.
