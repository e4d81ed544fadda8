"""Who wrote a commit: one person may have several addresses, and some authors are programs."""

import re
from collections.abc import Sequence
from functools import lru_cache

from bot.git.objects import Objects
from bot.history.records import Commit

BOT = re.compile(
    r"\[bot\]|(?:^|[-_. ])(?:ro)?bot(?:$|[-_.@ ])|^(?:dependabot|renovate|greenkeeper|github[- ]actions?"
    r"|pre-commit-ci|weblate|transifex|crowdin|imgbot)",
    re.IGNORECASE,
)


@lru_cache(maxsize=10_000)
def is_bot(name: str, email: str) -> bool:
    return bool(BOT.search(name) or BOT.search(email.partition("@")[0]))


def identify(commits: Sequence[Commit], objects: Objects, tip: str, mailmap: str) -> list[tuple[str, str]]:
    """Each commit's author as (name, person). A person is an address, or a name that .mailmap lists."""
    examples = {(commit.author, commit.email): commit.sha for commit in commits}
    mapped = objects.mapped_authors(list(examples.values()), tip) if mailmap else list(examples)
    listed = {line.partition("<")[0].strip() for line in mailmap.splitlines()} - {""}
    people = {
        written: (name, name if name in listed or not email else email.lower())
        for written, (name, email) in zip(examples, mapped, strict=True)
    }
    return [people[commit.author, commit.email] for commit in commits]
