import click

from bot.cli.common import example
from bot.errors import EmblemError

THREADS = 16  # A page may wait for GitHub or for an answer to take effect, and webhooks must not.


@click.command(epilog=example("emblem serve --host 0.0.0.0 --port 3000"))
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=3000, show_default=True, type=click.IntRange(0, 65535))
def serve(host: str, port: int) -> None:
    """Run the GitHub App: its webhook, its pages, its jobs and its schedule."""
    import logging
    import signal

    from waitress.server import create_server

    from bot.logs import configure_logs
    from bot.web.app import create_app
    from bot.web.server import server_of
    from bot.web.webhook import MAX_BODY_BYTES

    app = create_app()
    server = server_of(app)
    try:
        listener = create_server(
            app, host=host, port=port, threads=THREADS, max_request_body_size=MAX_BODY_BYTES
        )
    except (OSError, ValueError) as error:
        raise EmblemError(f"cannot listen on {host}:{port}: {error}") from error
    configure_logs()
    local_url = f"http://{host.replace('0.0.0.0', '127.0.0.1')}:{getattr(listener, 'effective_port', port)}"
    logging.getLogger(__name__).info("listening", extra={"fields": {"url": local_url}})
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server.start(local_url)
        listener.run()  # Returns on an interrupt, once the requests in hand are answered.
    finally:
        listener.close()
        server.stop()
