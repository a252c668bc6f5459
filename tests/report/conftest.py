import pytest

from pellucid.experiments.params import Params
from pellucid.files import write_json
from pellucid.pipeline.params import load_params
from pellucid.pipeline.schema import declare
from pellucid.pipeline.tables import Score, format_scores
from pellucid.report.results import Results
from pellucid.report.sections import PAPERS, section


@pytest.fixture
def record(tmp_path):
    write_json(tmp_path / "run.json", {"jobs": {}})
    return tmp_path / "run.json"


@pytest.fixture
def released(release, record):
    """Each paper's section, from the first release's tables. Those never change."""
    setups = load_params(release / "params.yaml", Params).setups()
    return {
        paper: section(Results.read(setups[paper].as_json(), release / f"tables/{paper}.csv", record))
        for paper in PAPERS
    }


@pytest.fixture
def invented(root, record, tmp_path):
    """A paper's section under any params, from a table that has a different figure and size in every declared cell."""

    def invented(paper, overrides):
        setup = load_params(root / "params.yaml", Params, overrides).setups()[paper].as_json()
        cells = enumerate(declare(setup)[1].cells(), start=1)
        scores = [Score(*cell.key, float(n), n - 0.5, n + 0.5, n, len(cell.seeds)) for n, cell in cells]
        (tmp_path / "table.csv").write_text(format_scores(scores))
        return section(Results.read(setup, tmp_path / "table.csv", record))

    return invented
