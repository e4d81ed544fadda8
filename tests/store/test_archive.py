"""A whole home's answers, exported and imported."""

import gzip
import shutil

import pytest

from bot.store.answers import add_hints
from tests.analysis.labels.corpus import parse_csv
from tests.handlers.helpers import edit
from tests.postgres import postgres
from tests.standin.drivers import Served, until


@pytest.fixture
def database():
    with postgres() as server:
        yield server


@pytest.fixture
def export(app, installed, work, emblem, settings, tmp_path):
    """Of each kind of thing that people say, after the mirror has gone."""
    emblem("labels", "cause", "HEAD", "HEAD~3", "--repo", work.path)
    installed.comment(1, f"/emblem checked {work.head}\n/emblem fix {work.head}\n/emblem undo {work.head}")
    work.git("checkout", "-qb", "topic")
    edit(work, "Add a setting")
    installed.comment(installed.open_pull(), "/emblem not-fix")
    add_hints(app.engine, 1, work.head, ["bug"])
    app.is_paused = True
    installed.comment(work.git("rev-parse", "main~1"), "/emblem not-fix", by="colleague")
    shutil.rmtree(settings.home / "repositories")
    (tmp_path / "all.jsonl").write_text(emblem("labels", "export", "--all").stdout)
    return tmp_path / "all.jsonl"


def test_nothing_is_lost_and_a_second_import_changes_nothing(export, emblem, tmp_path):
    new = {"EMBLEM_HOME": str(tmp_path / "new")}
    assert all(f'"type":"{kind}"' in export.read_text() for kind in ("answer", "hint", "pending"))
    assert emblem("labels", "import", export, env=new).stderr == "Imported 6 answers for 2 repositories.\n"
    assert (
        "Imported 0 answers for 2 repositories; 6 already"
        in emblem("labels", "import", export, env=new).stderr
    )
    assert emblem("labels", "export", "--all", env=new).stdout == export.read_text()
    assert "Imported 0" in emblem("labels", "import", export).stderr

    text = export.read_bytes()
    (tmp_path / "a.jsonl.gz").write_bytes(
        gzip.compress(b"\xef\xbb\xbf" + (text + text).replace(b"\n", b"\r\n"))
    )
    other = {"EMBLEM_HOME": str(tmp_path / "other")}
    emblem("labels", "import", tmp_path / "a.jsonl.gz", env=other)
    assert emblem("labels", "export", "--all", env=other).stdout == export.read_text()


def test_a_spoiled_file_imports_nothing(export, emblem, tmp_path):
    text, new = export.read_text(), {"EMBLEM_HOME": str(tmp_path / "new")}
    lines = text.splitlines(keepends=True)
    for spoiled, cause in {
        "": "is empty",
        "sha,is_fix\nabc1234,1\n": "a CSV file needs no --all",
        "".join(lines[:-1]): "cut short",
        "".join(lines[:4] + lines[5:]): "lines before its end",
        text[:-30]: f"line {len(lines) - 1}",
        text.replace('"not-fix"', '"maybe"'): "maybe",
        text.replace('"format":1}', '"format":99}', 1): "newer Emblem",
        text.replace('\\"email\\"', '\\"mail\\"'): "email",
    }.items():
        result = emblem("labels", "import", "--all", "-", input=spoiled, env=new)
        assert (result.exit_code, result.stderr.count("\n")) == (2, 1) and cause in result.stderr
    assert len(emblem("labels", "export", "--all", env=new).stdout.splitlines()) == 2


@pytest.mark.postgres
def test_answers_move_to_postgresql_before_the_app_starts(
    export, database, hub, installed, work, emblem, tmp_path
):
    new = {"EMBLEM_HOME": str(tmp_path / "new"), "EMBLEM_DATABASE_URL": database.url}
    assert "Imported 6" in emblem("labels", "import", export, env=new).stderr
    assert "Imported 0" in emblem("labels", "import", export, env=new).stderr
    assert emblem("labels", "export", "--all", env=new).stdout == export.read_text()

    def stands():
        rows = parse_csv(emblem("labels", "export", "--repo", installed.name, env=new).stdout)
        return {row["sha"]: row["by"] for row in rows}

    assert stands() == {work.head: "maintainer"}
    hub.receiver, waiting = hub._post, work.git("rev-parse", "main~1")
    with Served(hub, tmp_path / "new", **new) as server:
        until(lambda: server.query("SELECT 1 FROM answers WHERE \"by\" = 'colleague'"))
        work.git("checkout", "-q", "main")
        work.git("merge", "-q", "--squash", "topic")
        work.commit("Add a setting (#2)")
        installed.land_pull(2)
        server.settle()
    assert stands() == {waiting: "colleague", work.head: "maintainer"}
    assert len(installed.issues) == 2
