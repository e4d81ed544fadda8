"""Where a repository's commits can be read on the web."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from bot.project.project import Project
from bot.store import repositories

# With the word that each puts before a commit's id.
FORGES = {
    "github.com": "commit",
    "gitlab.com": "-/commit",
    "codeberg.org": "commit",
    "bitbucket.org": "commits",
}
REMOTE = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(?P<host>[\w.-]+)(?::\d+/|[:/])(?P<name>[\w-]+(?:/[\w.-]+?)+)(?:\.git)?/?",
    re.ASCII,
)


def commit_address(project: Project) -> Callable[[str], str] | None:
    """From the first remote on a known forge, `origin` and `upstream` before the others."""
    github, repository = project.settings.github_url, project.repository
    if repository.key.startswith(repositories.GITHUB):
        return lambda sha: f"{github}/{repository.name}/commit/{sha}"
    remotes = project.clone.remotes()
    urls = [
        remotes[name] for name in sorted(remotes, key=lambda name: (name != "origin", name != "upstream"))
    ]
    sites = {host: f"https://{host}/{{}}/{word}" for host, word in FORGES.items()}
    sites[urlsplit(github).hostname or ""] = f"{github}/{{}}/commit"
    for found in filter(None, map(REMOTE.fullmatch, [*urls, repository.name])):
        if site := sites.get(found["host"].lower()):
            return f"{site.format(found['name'])}/{{}}".format
    return None
