import pytest

from tests.repos import DAY
from tests.views.html.hostile import HOSTILE_PATH, MARKUP_SUBJECTS, Page


def read(path):
    return Page(path.read_text(encoding="utf-8"))


def test_strangers_text_stays_text_and_nothing_is_loaded(hostile_report):
    page = read(hostile_report)
    assert set(MARKUP_SUBJECTS) <= set(page.texts)
    assert HOSTILE_PATH in page.texts
    assert [page.tags.count(tag) for tag in ("script", "style", "img")] == [1, 1, 0]
    assert not any("\u202e" in text or "\x1b" in text for text in page.texts)
    inside_or_a_commit = ("data:", "http://127.0.0.1:9/owner/name/commit/")
    assert all(address.startswith(inside_or_a_commit) for address in page.values("href", "src"))


def test_a_first_commit_gets_a_report_without_empty_charts(repo, write_report):
    repo.commit("Start", {"a.py": "x = 1\n"})
    page = read(write_report(repo))
    assert not {"svg", "table"} & set(page.tags)
    assert "It is too early to say: too few commits have been linked to a later fix." in page.texts


def test_idle_years_stay_on_the_time_axis(grown, write_report):
    grown.time += 3 * 365 * DAY
    for number in range(60):
        grown.commit("Tune it", {"a.py": f"x = {number}\n"})
    texts = read(write_report(grown)).texts
    assert texts[texts.index("2023") + 1] == "no commits"


@pytest.mark.parametrize(
    ("name", "url", "link"),
    [
        ("upstream", "git@github.com:acme/widgets.git", "https://github.com/acme/widgets/commit/"),
        (
            "lab",
            "https://ada:secret@gitlab.com/acme/tools/widgets",
            "https://gitlab.com/acme/tools/widgets/-/commit/",
        ),
        (
            "origin",
            "ssh://git@codeberg.org:22/acme/widgets.git/",
            "https://codeberg.org/acme/widgets/commit/",
        ),
        ("origin", "https://example.org/github.com/widgets", None),
    ],
)
def test_a_commit_is_linked_where_that_can_be_and_else_has_its_command(grown, write_report, name, url, link):
    grown.git("remote", "add", name, url)
    page = read(write_report(grown))
    assert {address[:-40] for address in page.values("href")[1:]} == ({link} if link else set())
    assert any(text.startswith("git show ") for text in page.texts) == (not link)
