"""The committed report of the cpu preset, in a real browser."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from scripts.write_results import REPORTS, filled_pages, read_results, render_report

from pellucid.pipeline.examples import read_examples
from pellucid.rcmd.heat_map import NO_PARTNER
from pellucid.rcmd.results import Comparison
from pellucid.report.examples import cards
from pellucid.report.sections import PAPERS

UNFOLD = "document.querySelectorAll('details').forEach(part => part.open = true)"
STALE = "is stale: run `make results`"


@pytest.fixture(autouse=True)
def in_checkout(root, monkeypatch):
    monkeypatch.chdir(root)


@pytest.fixture
def report(page):
    page.goto((REPORTS / "index.html").resolve().as_uri())
    return page


def test_the_report_and_the_tables_of_the_docs_are_up_to_date(tmp_path):
    results = read_results()
    for path, text in filled_pages(results).items():
        assert "<!-- table " in text
        assert text == path.read_text(), f"{path} {STALE}"
    render_report(results, tmp_path / "index.html")
    same = (tmp_path / "index.html").read_text() == (REPORTS / "index.html").read_text()
    assert same, f"index.html {STALE}"  # Too long for pytest to compare


def test_the_manual_has_no_table_of_results_that_was_typed_in():
    typed = re.sub(r"<!-- table .*?<!-- end -->", "", Path("docs/results.md").read_text(), flags=re.S)
    assert "|---" not in typed


def test_the_first_screen_has_every_verdict_and_the_page_is_short(report):
    assert report.locator("header").bounding_box()["height"] < 900
    assert report.locator("header .plot").count() == len(PAPERS)
    assert re.search(r"Preset cpu Commit [0-9a-f]{7}.* Date 20\d\d-.* Seeds .*13", report.locator(".run").inner_text())
    assert report.evaluate("document.body.scrollHeight") < 12_000
    assert report.locator(".scores:visible").count() == len(PAPERS)
    report.evaluate(UNFOLD)
    assert re.findall(r"\w+_\w+", report.locator("body").inner_text()) == []


def test_a_table_and_the_citations_can_be_saved(report):
    for link, expected in [
        ('[id="rcmd.main"] a:text("LaTeX")', r"\toprule"),
        ("#citations a", "@inproceedings{cui2017,"),
    ]:
        report.evaluate(UNFOLD)
        with report.expect_download() as saved:
            report.locator(link).click()
        assert expected in saved.value.path().read_text()


def test_it_fits_a_phone_and_follows_dark_mode(report):
    report.evaluate(UNFOLD)
    report.set_viewport_size({"width": 390, "height": 800})
    assert report.evaluate("document.documentElement.scrollWidth") == 390
    assert (
        report.locator(".pellucid").evaluate_all(
            "cards => cards.filter(card => card.scrollWidth > card.clientWidth).length"
        )
        == 0
    )
    report.emulate_media(color_scheme="dark")
    for part in ("body", ".summaries article", ".scores [scope=row]", ".pellucid"):
        colours = report.locator(part).first.evaluate(
            "e => [getComputedStyle(e).color, getComputedStyle(e).backgroundColor]"
        )
        ink, paper = (sum(map(int, re.findall(r"\d+", colour)[:3])) / 3 for colour in colours)
        assert ink > 200 > 50 > paper


def test_in_print_nothing_is_folded_away_or_wider_than_the_page(report):
    report.emulate_media(media="print")
    report.set_viewport_size({"width": round((210 - 2 * 14) / 25.4 * 96), "height": 1000})
    assert report.locator(".scores:visible").count() == report.locator(".scores").count()
    assert report.evaluate("document.documentElement.scrollWidth") == report.viewport_size["width"]
    assert report.locator("mark").first.evaluate("e => getComputedStyle(e).printColorAdjust") == "exact"


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_the_pdf_has_every_figure_of_every_table(report, tmp_path):
    report.pdf(path=tmp_path / "report.pdf", prefer_css_page_size=True)
    printed = set(
        re.findall(r"\d+\.\d\d", subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], text=True))
    )
    results = read_results()
    assert {f"{abs(score.value):.2f}" for paper in PAPERS for score in results[paper].scores.values()} <= printed


def test_an_example_gives_the_samples_true_answer_and_a_mistake_is_marked(report):
    story = min(Path("data/sample/stories/test").glob("*.txt")).read_text()
    questions = read_examples(REPORTS / "aoa.examples.jsonl", PAPERS["aoa"].result_type)
    for (result, gold), card in zip(questions, report.locator("#aoa .truth").all_inner_texts(), strict=True):
        assert result.query.replace("XXXXX", gold) in story
        assert card.startswith(f"{'✓ Right' if result.answer == gold else '✕ Mistake'}. The true answer is “{gold}”")
    reviews = Path("data/sample/reviews/test.tsv").read_text().splitlines()
    labelled = read_examples(REPORTS / "selfexplain.examples.jsonl", PAPERS["selfexplain"].result_type)
    assert all(f"{result.text}\t{gold}" in reviews for result, gold in labelled)
    assert [card.right for card in cards(labelled)] == [
        f"{result.text}\t{result.label}" in reviews for result, _ in labelled
    ]


def test_the_heat_maps_and_the_cards_agree_on_the_words_without_a_partner():
    examples = sorted(read_examples(REPORTS / "rcmd.examples.jsonl", Comparison), key=lambda example: -example[1])
    labels = [text.text or "" for text in ElementTree.parse(REPORTS / "rcmd.heat_maps.svg").iterfind(".//{*}text")]
    marked = " ".join(label.removesuffix(NO_PARTNER) for label in labels if label.endswith(NO_PARTNER))
    unmatched = [[word.text.lower() for word in result.unmatched.b + result.unmatched.a] for result, _ in examples[:2]]
    assert marked.replace(" ##", "").split() == [word for words in unmatched for word in 2 * words] != []


def test_no_figures_text_runs_off_its_edge(page):
    cut_off = """() => {
        const edge = document.documentElement.getBoundingClientRect();
        return [...document.querySelectorAll('text')].filter(text => {
            const box = text.getBoundingClientRect();
            return box.left < edge.left || box.right > edge.right || box.top < edge.top || box.bottom > edge.bottom;
        }).map(text => text.textContent);
    }"""
    found = {}
    for figure in REPORTS.glob("*.svg"):
        page.goto(figure.resolve().as_uri())
        found[figure.name] = page.evaluate(cut_off)
    assert list(found.values()) == [[]] * 4, found


def test_a_users_text_stays_text(page, tmp_path, monkeypatch):
    attack = '<img src=x onerror="window.ran = 1">'
    shutil.copytree(REPORTS, tmp_path / REPORTS)
    shutil.copy("params.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    for paper, keys in {"selfexplain": ["label", "gold"], "focus": ["output"]}.items():
        path = REPORTS / f"{paper}.examples.jsonl"
        rows = [json.loads(line) | dict.fromkeys(keys, attack) for line in path.read_text().splitlines()]
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    render_report(read_results(), tmp_path / "index.html")
    page.goto((tmp_path / "index.html").as_uri())
    assert attack in page.locator("#selfexplain .truth").first.inner_text()
    assert attack in page.locator("#focus .examples").inner_text()
    assert page.locator("img[src=x]").count() == 0


def test_each_panel_of_the_dial_has_enough_labels_to_read_its_scale():
    groups = ElementTree.parse(REPORTS / "focus.dial.svg").iterfind(".//{*}g[@id]")
    panels = [group for group in groups if group.get("id").startswith("axes_")]
    assert len(panels) == 6
    for panel in panels:
        ticks = [group for group in panel.iterfind(".//{*}g[@id]") if group.get("id").startswith("ytick_")]
        assert sum(tick.find(".//{*}text") is not None for tick in ticks) >= 3
