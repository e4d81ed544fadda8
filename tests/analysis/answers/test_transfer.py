import gzip

import pytest

from bot import sheets
from bot.errors import EmblemError
from tests.analysis.labels.corpus import commit_all, parse_csv


@pytest.fixture
def shas(repo):
    return commit_all(repo, ["Add a parser", "Fix the parser", "Tune the parser"])


@pytest.fixture
def labels(repo, emblem):
    return lambda *args: emblem("labels", *args, "--repo", repo.path)


@pytest.fixture
def load(labels, tmp_path):
    def run(text, *options, encoding="utf-8"):
        (tmp_path / "answers.csv").write_bytes(text.encode(encoding))
        return labels("import", tmp_path / "answers.csv", *options)

    return run


def current(labels):
    return {row["sha"]: row["is_fix"] for row in parse_csv(labels("export").stdout)}


def test_answers_move_to_another_installation_unchanged(repo, shas, labels, load, tmp_path, monkeypatch):
    repo.git("config", "user.name", "@zoë")
    assert "is not a fix" in labels("set", shas[1][:7], "not-fix").stderr
    labels("set", "HEAD", "fix")
    labels("set", shas[0], "fix")
    labels("set", shas[0], "undo")
    exported = labels("export").stdout
    assert exported.startswith("sha,is_fix,by,at\n") and current(labels) == {shas[1]: "0", shas[2]: "1"}
    assert len(parse_csv(labels("export", "--log").stdout)) == 4

    monkeypatch.setenv("EMBLEM_HOME", str(tmp_path / "other"))
    assert load(exported).stderr == "Imported 2 answers.\n"
    assert load(exported).stderr == "Imported 0 answers; 2 already known.\n"
    assert labels("export").stdout == exported


def test_an_old_row_yields_to_a_later_answer_but_an_edited_export_wins(shas, labels, load):
    labels("set", shas[0], "fix")
    assert "1 overruled" in load(f"sha,is_fix,at\n{shas[0]},0,2020-01-31 10:00\n").stderr
    assert current(labels) == {shas[0]: "1"}
    load(labels("export").stdout.replace(",1,", ",0,"))
    assert current(labels) == {shas[0]: "0"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("sha,is_fix\n{a},1\n{b},0", "utf-8"),
        ('SHA;Is Fix;Notes\r\n{a};Yes;"one\r\ntwo"\r\n;;\r\n{b};NO;é\r\n', "utf-8-sig"),
        ("Our answers\n\nis-fix\tsha\nTRUE\t{A}\nfalse\t {b} \n", "utf-16"),
        ("sep=;\nsha;is_fix;by;at\n{a};1,0;Zoë;31/12/2020 09:00\n{b};0,0;;\n", "cp1252"),
    ],
)
def test_import_reads_what_spreadsheets_save(shas, labels, load, text, encoding):
    assert load(text.format(a=shas[0][:8], A=shas[0].upper(), b=shas[1]), encoding=encoding).exit_code == 0
    assert current(labels) == {shas[0]: "1", shas[1]: "0"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{b},maybe,", "is_fix is 'maybe'"),
        ("{b},,", "is_fix is ''"),
        ("deadbeef,1,", "unknown revision: deadbeef"),
        ("1.23E+45,1,", "format the column as text"),
        ("--all,1,", "not a commit id"),
        ("{a},0,", "contradicts row 2"),
        ("{b},1,01/02/2024", "day or month first"),
        ("{b},1,soon", "not a date"),
        ("{b},1,2999-01-01", "in the future"),
        ("{b},1,,stray", "more cells"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(shas, labels, load, row, cause):
    result = load(f"sha,is_fix,at\n{shas[0]},1,\n\n{row.format(a=shas[0], b=shas[1])}\n")
    assert result.exit_code == 2 and result.stderr.count("\n") == 1
    assert "row 4" in result.stderr and cause in result.stderr
    assert current(labels) == {}


def test_unknown_commits_can_be_left_out(shas, labels, load):
    assert "1 left out" in load(f"sha,is_fix\ndeadbeef,1\n{shas[0]},1", "--skip-unknown").stderr
    assert current(labels) == {shas[0]: "1"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "no column sha"),
        ("a.csv", b"sha,verdict\n", "no column is_fix"),
        ("a.csv", b"sha,is_fix,SHA\n", "two columns"),
        ("a.csv", b'sha,is_fix,note\nabc,1,"open\ndef,0,x\n', "row 2: a quotation"),
        ("a.csv.gz", gzip.compress(b"sha,is_fix\n" * 9, mtime=0)[:-9], "cannot read"),
        ("a.csv.gz", gzip.compress(b"x" * 2000, mtime=0), "limit"),
    ],
)
def test_an_unreadable_sheet_gets_its_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(sheets, "SIZE_LIMIT", 1000)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(EmblemError, match=cause):
        sheets.read_rows(tmp_path / name, ("sha", "is_fix"))


def test_counts_may_have_thousands_marks_and_a_total_below(tmp_path):
    (tmp_path / "a.csv").write_text(
        "name;lines\na;1.200\nb;1,200\nc;1\xa0200,0\nd;1200.0\ne;1.2E+03\nTotal;6000\n"
    )
    assert [row.count_in("lines") for row in sheets.read_rows(tmp_path / "a.csv", ["lines"])] == [1200] * 5
