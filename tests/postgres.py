import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace


@contextmanager
def postgres():
    """A server of its own, from the binaries that Debian installs or else those on PATH."""
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
    assert initdb, "This needs PostgreSQL's initdb."
    owner = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:

        def run(program, *args):
            command = [Path(initdb).with_name(program), "-D", data, *args]
            subprocess.run(command, user=owner, cwd=data, check=True, stdout=subprocess.DEVNULL)

        if owner:
            shutil.chown(data, owner)
        run("initdb", "--username=emblem", "--auth=trust", "--no-sync", "--encoding=UTF8")
        options = f"--options=-h 127.0.0.1 -p {port} -k {data}"
        server = SimpleNamespace(
            url=f"postgresql://emblem@127.0.0.1:{port}/postgres",
            start=lambda: run("pg_ctl", "start", "--log=server.log", options),
            stop=lambda: run("pg_ctl", "stop", "--mode=immediate"),
        )
        server.start()
        try:
            yield server
        finally:
            server.stop()
