"""Files in and out: encodings, bad rows, other columns, and outputs that are never left in part."""

import csv
import shutil
import signal
import subprocess
import sys

import pytest
from filelock import FileLock
from openpyxl import Workbook

from pellucid.files import hash_folder

RUSSIAN = "Карта списана дважды"


def repeated(pellucid, file):
    """The header and the first row of the output, as far as `text`."""
    pellucid("parse", "--input", file, "--csv", file.with_name("out.csv"))
    header, row, *_ = csv.reader(file.with_name("out.csv").open(encoding="utf-8-sig", newline=""))
    return list(zip(header, row, strict=True))[: header.index("text")]


def test_unnamed_and_repeated_columns_come_out_again(pellucid, write, tmp_path):
    rows = [["", "text", "note", "note", ""], ["17", "Good film.", "first", "second", ""]]
    expected = [("", "17"), ("note", "first"), ("note", "second")]
    assert repeated(pellucid, write(tmp_path / "in.csv", *rows)) == expected
    book = Workbook()
    for row in [rows[0], [*rows[1], True]]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    assert repeated(pellucid, tmp_path / "in.xlsx") == [*expected, ("", "TRUE")]


def test_a_users_column_keeps_its_name_beside_a_later_one_of_ours(pellucid, write, tmp_path):
    assert repeated(pellucid, write(tmp_path / "in.csv", ["warning", "text"], ["mine", "Good."])) == [
        ("warning", "mine")
    ]
    assert '"pellucid_warning"' in (tmp_path / "out.csv").read_text()


def test_every_kind_of_json_value_comes_out_again(pellucid, tmp_path):
    (tmp_path / "in.jsonl").write_text(
        '{"text": "Good.", "urgent": true, "tags": ["é", 1.10, {"a": null}], "by": null}'
    )
    expected = [("urgent", "true"), ("tags", '["é", 1.10, {"a": null}]'), ("by", "")]
    assert repeated(pellucid, tmp_path / "in.jsonl") == expected


def test_an_encoding_can_be_named_and_the_warning_says_so(pellucid, tmp_path):
    file = tmp_path / "in.csv"
    file.write_bytes(f"text\n{RUSSIAN}\n".encode("cp1251"))
    named = pellucid("parse", "--input", file, "--json", "--encoding", "cp1251")
    assert named.json()[0]["text"] == RUSSIAN
    assert "--encoding" not in named.err
    assert "--encoding" in pellucid("parse", "--input", file, "--json").err


@pytest.mark.parametrize(
    ("encoding", "message"),
    [(None, "line 2 is not UTF-8 or Windows-1252"), ("utf-8", "line 2 is not utf-8"), ("hex", "no encoding 'hex'")],
)
def test_bytes_that_are_no_characters_are_refused(pellucid, tmp_path, encoding, message):
    (tmp_path / "in.csv").write_bytes("text\n。高い\n".encode("shift_jis"))
    named = ["--encoding", encoding] if encoding else []
    assert message in pellucid("parse", "--input", tmp_path / "in.csv", *named, status=2).err


def test_bad_rows_are_listed_and_the_rest_keep_their_columns(pellucid, models, write, tmp_path):
    file = write(tmp_path / "in.csv", ["id", "source"], [1, ""], [2, "A [[film]]."], [3, "A [[book"], [4, "Good."])
    command = ["steer", "--model", models / "steer", "--input", file, "--csv", tmp_path / "out.csv"]
    assert "line 2: source is empty" in pellucid(*command, status=2).err
    skipped = [line for line in pellucid(*command, "--skip-bad-rows").err.splitlines() if "Skipped" in line]
    assert ["line 2: source is empty" in skipped[0], "line 4: The marks" in skipped[1], len(skipped)] == [True, True, 2]
    written = csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig"))
    assert [(row["id"], row["source"]) for row in written] == [("2", "A film."), ("4", "Good.")]


@pytest.mark.parametrize("stop", ["closed pipe", "SIGTERM"])
def test_a_stopped_command_leaves_no_partial_file(tmp_path, stop):
    (tmp_path / "in.txt").write_text("The old bridge was closed for a week.\n" * 20_000)
    arguments = ["parse", "--input", "in.txt", "--json", "--csv", "out.csv", "--html", "out.html"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "pellucid", *arguments], cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline()
        if stop == "SIGTERM":
            process.send_signal(signal.SIGTERM)
            process.stdout.read()
        process.stdout.close()
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == (143 if stop == "SIGTERM" else 1)
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


def test_a_second_training_to_one_folder_is_refused(pellucid, trainings, tmp_path):
    with FileLock(tmp_path / ".model.checkpoints/lock"):
        refused = pellucid(*trainings["compare"], "--out", tmp_path / "model", status=2)
        assert (tmp_path / ".model.checkpoints/lock").exists()
    assert "Another training is writing" in refused.err


def test_a_model_and_a_table_are_written_to_mount_points(trainings, models, tmp_path):
    """Bound from the same disk, as Docker binds a volume, and with an earlier model in it."""
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces, to mount a folder")
    shutil.copytree(models / "steer", tmp_path / "volume")
    script = """
        mkdir out && touch out.csv table.csv && mount --bind volume out && mount --bind table.csv out.csv || exit 77
        "$@" --out out && "$1" -m pellucid compare --model out Good. Fine. --csv out.csv
    """
    command = [sys.executable, "-m", "pellucid", *map(str, trainings["compare"])]
    done = subprocess.run([*private, "sh", "-c", script, "sh", *command], cwd=tmp_path, capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("cannot mount a folder")
    assert done.returncode == 0, done.stderr
    assert hash_folder(tmp_path / "volume") == hash_folder(models / "compare")
    assert "Fine." in (tmp_path / "table.csv").read_text()
