"""What `make run` leaves in this checkout. `make test` runs it first."""

import re

import pytest

from pellucid import AoAReader
from pellucid.files import read_json
from pellucid.pipeline.claims import CLAIMS
from pellucid.pipeline.plan import PAPERS
from pellucid.pipeline.records import JobRecord
from pellucid.pipeline.steps.aoa.systems import Tuned
from pellucid.pipeline.tables import read_scores


@pytest.fixture(autouse=True)
def reports(root):
    if not (root / "reports/sample/index.html").exists():
        pytest.skip("needs the sample's results: run `make run`")
    return root / "reports/sample"


def test_the_finished_sample_has_nothing_left_to_do(checkout):
    assert checkout.jobs("snakemake", "--cores", "8", "--dry-run", "--config", "preset=sample") == set()


@pytest.mark.parametrize(
    ("edit", "trained"),
    [
        ("{model: {alpha: 0.5}}", {"selfexplain/0", "gil_only/0", "k10/0", "input_concepts/0"}),
        ("{ablations: {mine: {model: {beta: 1}}}}", {"mine/0"}),
        ("{audit: {verify: 2}, deletion_head: {deletions: 2}}", set()),
    ],
)
def test_an_edit_retrains_only_the_classifiers_that_it_changes(checkout, edit, trained):
    command = ["snakemake", "selfexplain", "--cores", "8", "--dry-run", "--config", "preset=sample"]
    planned = re.findall(
        r"^    log: .*/systems/(\w+/\d+)/train.log$", checkout.run(*command, f"selfexplain={edit}"), re.M
    )
    assert planned
    assert {system for system in planned if not system.startswith("fresh_")} == trained


def test_the_report_stands_alone_and_shows_every_figure(reports, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((reports / "index.html").as_uri())
    assert requests == [page.url]
    assert "proves nothing" in page.locator(".warning").inner_text()
    judged = [cell.splitlines()[0] for cell in page.locator(".claims th[scope=row]").all_inner_texts()]
    assert judged == [claim.text for paper in PAPERS for claim in CLAIMS[paper]]
    for paper in PAPERS:
        section = page.locator(f"#{paper}")
        rows = section.locator(".scores tbody tr").all_inner_texts()
        for score in read_scores(reports / f"{paper}.csv"):
            assert any(row.split()[0] == score.system and f"{score.value:.2f}" in row for row in rows)
        assert section.locator(".pellucid:has(mark)").count() >= 2
    drawn = page.locator("img").evaluate_all("figures => figures.map(figure => figure.naturalWidth > 0)")
    assert drawn == [True] * len(list(reports.glob("*.svg"))) != []
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.parametrize(
    ("paper", "metric", "lower", "higher"),
    [
        ("selfexplain", "accuracy", "majority_label", "selfexplain"),
        ("selfexplain", "comprehensiveness", "random", "predicted_deletion"),
        ("rcmd", "spearman", "word_overlap", "clrcmd"),
        ("rcmd", "alignment_f1", "word_overlap", "clrcmd_aligner"),
        ("focus", "perplexity", "focus_vectors", "focus_vectors_sibling_highlight"),
    ],
)
def test_even_the_sample_is_enough_to_learn_from(reports, paper, metric, lower, higher):
    tested = [score for score in read_scores(reports / f"{paper}.csv") if not score.dataset.endswith("_dev")]
    scores = {score.system: score for score in tested if score.metric == metric}
    assert scores[lower].high < scores[higher].value


def test_the_readers_differ_as_their_names_say_and_the_saved_model_is_the_ensemble(root):
    folder, trained = root / "results/sample/aoa", {}
    for path in folder.glob("jobs/*/*/*/train.json"):
        settings = read_json(path, JobRecord).settings
        trained[path.parent.name] = (settings["seed"], settings["aoa.model"]["query_weights"])
    assert trained == {
        "reader": (13, "attention"),
        "reader_1": (101, "attention"),
        "reader_without_beta": (13, "average"),
    }
    saved = AoAReader.load(folder / "sample_stories/common_nouns/model").config
    tuned = read_json(folder / "sample_stories/common_nouns/weights.json", Tuned).weights
    assert (saved.readers, saved.weights) == (2, tuned["ensemble_reranked"])
