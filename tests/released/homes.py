"""Homes as released versions left them. The files beside this one are their dumps, and never change.

0.1.0 answered five times in a clone, then ran as the App on the same history until it was killed, with one
answer running, one queued and one in the inbox.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

RELEASED = Path(__file__).with_name("0.1.0")


def restore_home(home, clone, private_key):
    """`clone` must be `grow(commits=40, seed=2, files=4)`, which the answers are about."""
    home.mkdir()
    for name in ("emblem", "queue"):
        with closing(sqlite3.connect(home / f"{name}.sqlite")) as database:
            dump = (RELEASED / f"{name}.sql").read_text()
            database.executescript(dump.replace("file:///CLONE", clone.resolve().as_uri()))
    credentials = (RELEASED / "credentials.json").read_text()
    (home / "credentials.json").write_text(
        credentials.replace("PRIVATE KEY", private_key.replace("\n", "\\n"))
    )
    shutil.copy(RELEASED / "worker.id", home)
    return home
