"""Keeps what Snakemake knows about each result inside that result's own DVC output.

Snakemake notes the params and input checksums behind every file, in `.snakemake/metadata`. Without those notes it
takes any existing file for up to date. If they were one shared folder, restoring one paper or preset with DVC
would overwrite the notes on all the others. Snakemake has no setting for this, so its version is pinned and the
scenarios in tests/workflow guard the private names used here.
"""

from base64 import urlsafe_b64encode
from collections.abc import Iterable
from pathlib import Path

import snakemake.workflow
from snakemake.persistence.file import FilePersistence

from pellucid.errors import InputError
from pellucid.files import sha256
from pellucid.pipeline.records import read_records

INCOMPLETE = Path(".snakemake/incomplete")


def provenance_path(output: str) -> Path | None:
    """Where the note on `output` lives, if DVC versions it."""
    match Path(output).parts:
        case ("results", preset, part, *rest) if rest:
            return Path("results", preset, part, "provenance", "results", *rest[:-1], f"{rest[-1]}.meta")
        case ("reports", preset, name):
            part = "report" if name == "index.html" else name.partition(".")[0]
            return Path("results", preset, part, "provenance", "reports", f"{name}.meta")
        case ("data", "downloads", preset, *rest) if rest:
            return Path("data/downloads", preset, "provenance", *rest[:-1], f"{rest[-1]}.meta")
    return None


class _PersistenceBesideResults(FilePersistence):  # type: ignore[misc]
    def _record_path(self, subject: str, id: str) -> str:
        beside = provenance_path(id) if subject == self._metadata_path else None
        return str(beside or super()._record_path(subject, id))

    def _filter_incomplete_keys(self, keys: Iterable[str]) -> set[str]:
        # Snakemake never looks into an output. Calling one incomplete has it written again.
        outputs = list(keys)
        return {*super()._filter_incomplete_keys(outputs), *filter(_is_altered_report, outputs)}


def keep_provenance_beside_results() -> None:
    snakemake.workflow.FilePersistence = _PersistenceBesideResults


def require_provenance(results: Path) -> None:
    """Refuse results whose notes are gone: they would pass for the results of any params."""
    for record in sorted(results.glob("*/jobs/**/*.json")):
        note = provenance_path(str(record))
        interrupted = (INCOMPLETE / urlsafe_b64encode(bytes(record)).decode()).exists()
        if note is not None and not note.exists() and not interrupted:
            folder = results / record.relative_to(results).parts[0]
            raise InputError(
                f"{folder} holds results without the record of how they were made ({note} is missing). "
                "Restore that folder with `dvc checkout --force`, or move it away to run it again."
            )


def _is_altered_report(output: str) -> bool:
    """Whether a file under reports/ is not what the present results gave, as after a `git checkout` of it."""
    note = provenance_path(output)
    if note is None or Path(output).parts[0] != "reports" or not Path(output).is_file():
        return False
    record = read_records(note.parents[2].glob("jobs/*.json")).get(output)
    return record is not None and record.outputs[output] != sha256(Path(output))
