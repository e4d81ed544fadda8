import tracemalloc

import pytest

from bot import sheets
from bot.errors import EmblemError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_rows_read_the_same_wherever_a_block_ends(tmp_path, monkeypatch, encoding):
    notes = [f"Zoë {number}\r\nsaid so" for number in range(200)]
    text = "sha,note\r\n" + "".join(f'a,"{note}"\r\n' for note in notes)
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    monkeypatch.setattr(sheets, "_BLOCK", 37)
    rows = sheets.read_rows(tmp_path / "a.csv", ["note"])
    assert [(row.number, row["note"]) for row in rows] == list(enumerate(notes, 2))


def test_a_sheet_needs_little_more_memory_than_its_size(tmp_path, monkeypatch):
    path = tmp_path / "a.csv"
    path.write_text(",".join(f"c{n}" for n in range(40)) + "\n" + (",".join(["12.5"] * 40) + "\n") * 5000)
    monkeypatch.setattr(sheets, "_BLOCK", 10_000)
    tracemalloc.start()
    rows = sheets.read_rows(path, ["c1"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(rows) == 5000 and peak < 3 * path.stat().st_size


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("a\n" * 11, "10 rows"), ("a" * 200, "a line"), ('"' + "a\n" * 200, "row 2: a quotation")],
)
def test_a_sheet_past_a_limit_is_refused(tmp_path, monkeypatch, rows, cause):
    monkeypatch.setattr(sheets, "ROW_LIMIT", 10)
    monkeypatch.setattr(sheets, "_LONGEST_LINE", 100)
    (tmp_path / "a.csv").write_text("sha\n" + rows)
    with pytest.raises(EmblemError, match=cause):
        sheets.read_rows(tmp_path / "a.csv", ["sha"])
