"""A history with one bug, released twice."""

from types import SimpleNamespace


def code(*names):
    return "".join(f"{name} = compute('{name}')\n" for name in names)


def bug_story(repo):
    """`release/1.0` is older than the bug. `release/1.1` and `1.2.x` have it. It is not fixed yet."""
    start = repo.commit("Start", {"src/reader.py": code(*"abcdefgh"), "src/writer.py": code("w")})
    repo.git("tag", "v1.0.0")
    repo.git("branch", "release/1.0")
    cause = repo.commit(
        "Speed up the reader (#12)",
        {"src/reader.py": code(*"abcd", "wrong", *"efgh")},
        author="Culprit <culprit@example.org>",
    )
    repo.git("tag", "deployed")
    other = repo.commit("Extend the writer", {"src/writer.py": code("w", "x")})
    repo.git("tag", "-a", "-m", "A release", "v1.1.0")
    for branch in ("release/1.1", "dependabot/pip/flask-1.2.3", "release-notes"):
        repo.git("branch", branch)
    repo.commit("Extend the writer again", {"src/writer.py": code("w", "x", "y")})
    repo.git("tag", "v1.2.0")
    repo.git("branch", "1.2.x")
    return SimpleNamespace(start=start, cause=cause, other=other)


def mend(repo, message="fix: read the last record", **identity):
    return repo.commit(message, {"src/reader.py": code(*"abcd", "right", *"efgh")}, **identity)
