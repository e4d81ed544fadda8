"""Where an installation keeps its data, and which GitHub it talks to."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from bot.errors import EmblemError

URL_ESCAPES = str.maketrans({"%": "%25", "?": "%3F"})


def expand_user(name: str) -> Path:
    """A folder may really be called `~old`."""
    try:
        return Path(name) if name.split("/")[0] != "~" and Path(name).exists() else Path(name).expanduser()
    except RuntimeError:
        raise EmblemError(
            f"cannot find {name}: there is no home directory for {name.split('/')[0]}"
        ) from None


@dataclass(frozen=True)
class Settings:
    home: Path
    database_url: str
    github_url: str = "https://github.com"

    @classmethod
    def from_environment(cls) -> "Settings":
        home = expand_user(os.environ.get("EMBLEM_HOME") or str(user_data_path("emblem"))).resolve()
        sqlite_url = f"sqlite:///{str(home / 'emblem.sqlite').translate(URL_ESCAPES)}"
        return cls(
            home=home,
            database_url=os.environ.get("EMBLEM_DATABASE_URL") or sqlite_url,
            github_url=(os.environ.get("EMBLEM_GITHUB_URL") or cls.github_url).rstrip("/"),
        )
