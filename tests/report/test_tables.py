import re

import pytest

from pellucid.pipeline.captions import Caption
from pellucid.pipeline.params import PRESETS
from pellucid.report.exports import markdown
from pellucid.report.sections import PAPERS
from pellucid.report.tables import Block, Figure, Row, Table


def rows(table):
    return [row for block in table.blocks for row in block.rows]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("paper", PAPERS)
def test_every_figure_is_in_a_table_with_its_own_size_and_every_heading_is_defined_in_words(invented, paper, preset):
    section, shown = invented(paper, {"preset": preset}), {}
    assert (
        len({table.name for table in section.tables})
        == len({table.title for table in section.tables})
        == len(section.tables)
    )
    assert "This run" in section.paper.setup(section.results)
    for table in section.tables:
        for block in table.blocks:
            for row in block.rows:
                for cell, count in zip(row.cells, block.counts, strict=True):
                    if isinstance(cell, Figure) and cell.key:
                        sizes = [remark for remark in table.remarks(row, cell, count) if remark.startswith("n = ")]
                        shown[cell.key] = cell.value, int(sizes[0][4:].replace(",", "")) if sizes else count
        if table.corner == "System":
            ours = [row.caption for row in rows(table) if row.mark != "published"]
            titles = [[row.title for row in block.rows if row.mark != "published"] for block in table.blocks]
            assert all(len(set(block)) == len(block) for block in titles)
            assert all(caption.about for caption in [*ours, *table.terms])
            words = " ".join(text for caption in [*ours, *table.columns, *table.terms] for text in caption)
            assert not re.findall(r"\w+_\w+", f"{table.title} {words}")
    assert shown == {key: (score.value, score.n) for key, score in section.results.scores.items()}


def published(table):
    """By the title of our row above it, and the column's."""
    return {
        (ours.caption.title, column.title): cell.value
        for ours, row in zip(rows(table), rows(table)[1:], strict=False)
        for column, cell in zip(table.columns, row.cells, strict=True)
        if row.mark == "published" and cell
    }


def test_a_published_figure_stands_under_ours_on_the_same_split(released):
    cloze, similarity = published(released["aoa"].main), published(released["rcmd"].main)
    assert [cloze["Reader", column.title] for column in released["aoa"].main.columns] == [77.8, 72.0, 72.2, 69.4]
    assert [column for row, column in cloze if row == "Most frequent candidate"] == [
        "Named entities (dev)",
        "Common nouns (dev)",
    ]
    assert (similarity["CLRCMD (MiniLM)", "STS-B"], similarity["CLRCMD (MiniLM)", "Mean of 7"]) == (85.21, 82.11)
    assert "not their levels" in released["aoa"].main.comparability


def test_a_published_figure_is_not_quoted_beside_other_data_or_another_model(invented):
    fewer = invented("rcmd", {"rcmd": {"datasets": ["stsb", "sts12"], "backbone": "google-bert/bert-base-uncased"}})
    assert set(published(fewer.main)) == {
        (f"{row} (BERT-base)", column) for row in ("CLRCMD", "SimCSE-avg") for column in ("STS12", "STS-B")
    }
    assert published(invented("aoa", {"preset": "paper"}).main)["Reader", "CNN, named entities"] == 74.4
    for paper in PAPERS:
        section = invented(paper, {"preset": "sample"})
        assert (published(section.main), "none is quoted" in section.main.comparability) == ({}, True)


def test_published_figures_stand_under_our_rows_of_their_backbone_and_say_what_differs(invented):
    cpu, paper = (invented("rcmd", {"preset": preset}).main for preset in ("cpu", "paper"))
    assert published(cpu)["CLRCMD (BERT-base)", "Mean of 7"] == 82.11
    assert "trained on more triplets, so" in cpu.comparability
    assert "authors trained" not in paper.comparability


def test_a_variants_title_follows_its_settings(invented):
    ablations = {"k10": {"model": {"neighbours": 7}}, "mine": {"training": {"learning_rate": 0.5}}}
    titles = [row.title for row in rows(invented("selfexplain", {"selfexplain": {"ablations": ablations}}).main)]
    assert {"SelfExplain, K = 7", "SelfExplain, training learning rate = 0.5"} <= set(titles)


@pytest.mark.parametrize(
    ("preset", "backbones"), [("cpu", ["MiniLM", "RoBERTa-base"]), ("paper", ["RoBERTa-base", "XLNet-base"])]
)
def test_each_backbone_has_its_own_gap_to_the_plain_encoder(invented, preset, backbones):
    section = invented("selfexplain", {"preset": preset})
    gaps = rows(section.main)[-2:]
    assert [row.title for row in gaps] == [f"SelfExplain minus plain encoder ({name})" for name in backbones]
    for row, finding in zip(gaps, section.findings, strict=False):
        assert [cell for cell in row.cells if cell][-1].value == finding.weakest.score.value


def test_a_users_system_is_in_the_main_table_and_marked(invented):
    table = invented("rcmd", {"rcmd": {"own_systems": {"my_scorer": "mine:score"}}}).main
    assert rows(table)[-1].title == "my_scorer [yours]"


def test_seeds_are_given_in_the_note_if_they_are_the_same_and_otherwise_by_row(invented):
    assert "means of 3 seeds" in invented("rcmd", {"preset": "paper"}).main.note()
    table = invented("selfexplain", {"extra_seeds": [14, 15]}).main
    assert "Trained systems" not in table.note()
    assert "A difference uses only the seeds that both systems have." in table.note()
    remarks = {row.title: table.row_remark(row) for row in rows(table)}
    assert [remarks[title] for title in ("Majority label", "SelfExplain, K = 10")] == ["", "one seed"]
    assert "3 seeds" in remarks.values()


def test_seeds_are_given_in_each_cell_only_where_a_rows_figures_differ_in_them():
    figures = {"Alike": [3, 3], "Unlike": [3, 1], "Partly untrained": [0, 1]}
    block = Block(
        [Row(Caption(title), [Figure(5, seeds=count) for count in seeds]) for title, seeds in figures.items()]
    )
    assert markdown(Table("name", "Title", [Caption("A"), Caption("B")], [block])).splitlines()[-3:] == [
        "| Alike, 3 seeds | 5.00 | 5.00 |",
        "| Unlike | 5.00 (3 seeds) | 5.00 (one seed) |",
        "| Partly untrained | 5.00 | 5.00 (one seed) |",
    ]
