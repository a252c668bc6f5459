import pytest

from pellucid.errors import InputError
from pellucid.files import read_json
from pellucid.pipeline.records import JobRecord
from pellucid.pipeline.runs import Run


@pytest.mark.parametrize("kind", [JobRecord, Run])
def test_a_record_in_a_newer_format_asks_for_an_upgrade(kind, tmp_path):
    (tmp_path / "record.json").write_text('{"renamed": 1, "format_version": 2}')
    with pytest.raises(InputError, match=r"record\.json: format_version: .* is 2, .* Upgrade Pellucid"):
        read_json(tmp_path / "record.json", kind)
