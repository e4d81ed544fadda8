import json
from html.parser import HTMLParser

from tests.views.html.hostile import HOSTILE_PATH, MARKUP_SUBJECTS


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data.strip())

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def test_strangers_text_stays_text_and_nothing_is_loaded(hostile_report):
    page = Page(hostile_report)
    assert set(MARKUP_SUBJECTS) <= set(page.texts)
    assert page.texts.count(HOSTILE_PATH) == 2  # In the chart, and in its table.
    assert [page.tags.count(tag) for tag in ("svg", "script", "style", "img")] == [5, 1, 1, 0]
    assert not any("\u202e" in text or "\x1b" in text for text in page.texts)
    inside_or_a_commit = ("#", "data:", "http://127.0.0.1:9/owner/name/commit/")
    assert all(address.startswith(inside_or_a_commit) for address in page.values("href", "src", "xlink:href"))
    assert len(page.values("id")) == len(set(page.values("id")))


def test_the_charts_carry_the_backtests_caveats(grown, write_report, emblem):
    notes = json.loads(emblem("backtest", "--repo", grown.path, "--format", "json").stdout)["notes"]
    assert notes
    assert set(notes) <= set(Page(write_report(grown)).texts)


def test_a_first_commit_gets_a_report_that_says_what_is_missing(repo, write_report):
    repo.commit("Start", {"a.py": "x = 1\n"})
    page = Page(write_report(repo))
    assert page.tags.count("figure") == 5
    assert page.texts.count("The history is too short to test the model on its own past.") == 2
    assert "No fix has touched a source file yet." in page.texts
    assert "a" not in page.tags
