import pytest

from pellucid.corpora.examples import LabelledText
from pellucid.errors import InputError
from pellucid.files import atomic, read_jsonl, read_lines, write_jsonl


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(OSError, match="disk full"), atomic(path) as staged:
        staged.write_text("half")
        raise OSError("disk full")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_is_replaced_whole(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/old").touch()
    with atomic(tmp_path / "model") as staged:
        staged.mkdir()
        (staged / "new").touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "new"]


def test_lines_end_only_at_newlines(tmp_path):
    (tmp_path / "rows").write_bytes("\ufeffa\x85b\r\nc\u2028d\n".encode())
    assert read_lines(tmp_path / "rows") == ["a\x85b", "c\u2028d"]


def test_json_lines_round_trip_and_name_a_bad_line(tmp_path):
    path, rows = tmp_path / "rows.jsonl", [LabelledText("two\nlines\u2028 🙂", "x")]
    write_jsonl(path, rows)
    assert read_jsonl(path, LabelledText) == rows
    path.write_text('{"text": "a", "label": "b"}\n{"text": "a"}\n')
    with pytest.raises(InputError, match=r"rows.jsonl, line 2: label"):
        read_jsonl(path, LabelledText)


def test_a_folder_that_cannot_be_renamed_has_its_contents_exchanged(tmp_path, monkeypatch):
    monkeypatch.setattr("pellucid.files.is_fixed", lambda path: path == tmp_path)
    (tmp_path / "old").touch()
    with pytest.raises(KeyboardInterrupt), atomic(tmp_path) as staged:
        staged.mkdir()
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [tmp_path / "old"]
    with atomic(tmp_path) as staged:
        staged.mkdir()
        (staged / "new").touch()
    assert list(tmp_path.iterdir()) == [tmp_path / "new"]
