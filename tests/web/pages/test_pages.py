import shutil

from bot.project.project import Project
from bot.store.tracked import find_tracked
from bot.worker.wanted import prepare_wanted
from tests.handlers.helpers import commit_unclear
from tests.repos import Repo, code
from tests.views.html.hostile import HOSTILE_PATH, MARKUP_SUBJECTS, Page, commit_hostile

HOME = "/r/acme/widgets"


def test_hostile_messages_paths_and_diffs_stay_text(app, installed, work, visitor):
    commit_hostile(work)
    installed.push()
    person, shas = visitor("maintainer"), work.git("rev-list", "-8", "HEAD").split()
    hostile = MARKUP_SUBJECTS[1]

    replies = [
        person.get(HOME),
        person.get(HOME, query_string={"since": hostile, "path": hostile}),
        person.post(f"{HOME}/suspects", failure=f'</textarea>{hostile}\nFile "{HOSTILE_PATH}", line 3, in f'),
        *(person.get(f"{HOME}/commit/{sha}") for sha in shas),
        *(person.get(f"{HOME}/answer?again={sha}&after={sha}") for sha in shas),
    ]

    pages = [Page(reply.text) for reply in replies]
    assert [reply.status_code for reply in replies] == [200, 400, *[200] * 17]
    assert {*MARKUP_SUBJECTS, HOSTILE_PATH} <= {text for page in pages for text in page.texts}
    for page in pages:
        assert [page.tags.count(tag) for tag in ("script", "style", "img")] == [1, 0, 0]
        assert not any(name.startswith("on") for name, _ in page.attributes)
        assert all(address.startswith(("/", "data:")) for address in page.values("href", "src", "action"))
        assert not any("\u202e" in text or "\x1b" in text for text in page.texts)


def test_a_check_links_to_its_change_with_the_finding_on_its_line(app, installed, work, visitor, monkeypatch):
    monkeypatch.setenv("EMBLEM_PUBLIC_URL", "http://localhost")
    before = code("fee", 30)
    cause = work.commit("Add fees", {"src/fees.py": before})
    fixed = before.replace("total_fee = compute(20)", "total_fee = compute_checked(20, rate or 1)")
    fix = work.commit(f"Fix crash on an empty rate\n\nFixes: {cause[:12]}", {"src/fees.py": fixed})
    installed.push()
    head = work.commit("Simplify", {"src/fees.py": before})
    installed.open_pull()
    person = visitor("reader")

    (check,) = installed.checks("risk")
    assert check["details_url"] == f"http://localhost{HOME}/commit/{head}"
    texts = Page(person.get(check["details_url"]).text).texts
    assert check["output"]["title"] in texts
    above, undone = fixed.splitlines()[19:21]
    assert fix[:7] in "".join(texts[texts.index(above) : texts.index(f"-{undone}")])

    assert "Add fees" in person.get(f"{HOME}/commit/{fix}").text
    assert "Fix crash on an empty rate" in person.get(f"{HOME}/commit/{cause[:9]}").text
    assert [person.get(f"{HOME}/commit/{sha}").status_code for sha in ("f" * 40, "HEAD", "--all")] == [
        404
    ] * 3


def test_a_request_never_scans_and_says_that_a_snapshot_is_on_its_way(
    app, installed, visitor, settings, monkeypatch
):
    shutil.rmtree(settings.home / "repositories")  # As on a replica that has had none of its jobs.
    app.runtime.projects.drop(find_tracked(app.engine, installed.id).repository)
    person = visitor("reader")

    with monkeypatch.context() as patch:
        patch.delattr(Project, "fetch_and_scan")
        assert "on its way" in person.get(HOME).text
    assert not list(settings.home.rglob("*.joblib"))

    prepare_wanted(app.runtime)
    assert person.get(HOME).status_code == 200


def test_an_answer_that_is_not_learned_yet_is_not_asked_for_again(app, installed, work, visitor):
    commit_unclear(work)
    installed.push()
    person = visitor("maintainer")

    def asked():
        return Page(person.get(f"{HOME}/answer").text).values("value")[2]

    first = asked()
    person.post(f"{HOME}/answer", sha=first, verdict="fix")
    assert asked() != first


def test_the_overview_says_what_waits_and_why_a_repository_has_nothing(
    app, hub, installed, work, visitor, tmp_path
):
    work.commit("Add an engine", {"src/engine.py": code("a")})
    installed.push()
    hub.host("acme/empty", Repo(tmp_path / "empty").path).installation_event("added")
    person = visitor("reader")

    texts = Page(person.get("/").text).texts

    waiting = int(texts[texts.index("acme/widgets") + 1])
    assert waiting > 0
    assert f"<b>{waiting} commit" in person.get(HOME).text
    assert texts[texts.index("acme/empty") + 1] == "It has no commits yet."
    assert "It has no commits yet." in person.get("/r/acme/empty").text
