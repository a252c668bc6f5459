"""What `make run` leaves in this checkout. `make test` runs it first."""

import pandas
import pytest

from pellucid import AoAReader
from pellucid.files import read_json
from pellucid.pipeline.plan import PAPERS
from pellucid.pipeline.tables import read_scores


@pytest.fixture(autouse=True)
def reports(root):
    if not (root / "reports/sample/index.html").exists():
        pytest.skip("needs the sample's results: run `make run`")
    return root / "reports/sample"


def test_the_finished_sample_has_nothing_left_to_do(checkout):
    assert checkout.jobs("snakemake", "--cores", "8", "--dry-run", "--config", "preset=sample") == set()


def test_the_report_stands_alone_and_shows_every_figure(reports, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((reports / "index.html").as_uri())
    assert requests == [page.url]
    assert "proves nothing" in page.locator(".warning").inner_text()
    assert "no test scores" not in page.locator("header").inner_text()
    assert "2 (13, 14) for Attention-over-Attention reader" in page.locator(".run").inner_text()
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    for paper in PAPERS:
        section = page.locator(f"#{paper}")
        cells = dict(
            section.locator("td[title]").evaluate_all("cells => cells.map(cell => [cell.title, cell.innerText])")
        )
        shown = {key: float(text.split()[0].replace("−", "-")) for key, text in cells.items()}
        assert shown == {",".join(score.key): score.value for score in read_scores(reports / f"{paper}.csv")}
        assert section.locator(".pellucid:has(mark)").count() >= 2
        assert section.locator(".truth").count() >= 1
    drawn = page.locator("img").evaluate_all("figures => figures.map(figure => figure.naturalWidth > 0)")
    assert drawn == [True] * len(list(reports.glob("*.svg"))) != []
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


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


def test_the_saved_reader_is_the_first_seeds_ensemble(root):
    folder = root / "results/sample/aoa/sample_stories/common_nouns"
    saved, tuned = AoAReader.load(folder / "model").config, read_json(folder / "seed_13/weights.json", dict)
    assert (saved.readers, saved.weights) == (2, tuned["ensemble_reranked"])


@pytest.mark.parametrize(
    ("paper", "name", "system", "metric"),
    [
        ("selfexplain", "accuracy.sample_reviews", "selfexplain", "accuracy"),
        ("aoa", "cloze.sample_stories.common_nouns", "reader", "accuracy"),
        ("rcmd", "similarity.sample_similarity", "clrcmd", "spearman"),
    ],
)
def test_the_items_give_the_tables_figures_again(root, reports, paper, name, system, metric):
    items = pandas.read_csv(root / f"results/sample/{paper}/items/{name}.csv", index_col="id")
    by_seed = items.filter(regex=rf"^{system}/seed_\d+$")
    if metric == "spearman":
        values = 100 * by_seed.corrwith(items.gold, method="spearman")
    else:
        values = by_seed.apply(lambda answers: 100 * (answers.str.lower() == items.gold.str.lower()).mean())
    score = next(score for score in read_scores(reports / f"{paper}.csv") if score.key[1:] == (system, metric))
    assert (score.value, score.seeds, score.n) == (pytest.approx(values.mean(), abs=0.05), len(values), len(items))
