from dataclasses import replace

import pytest

from pellucid.report.effect_plot import bars
from pellucid.report.provenance import seeds
from pellucid.report.sections import PAPERS
from pellucid.report.verdicts import by_claim, sentences


def said(section):
    return {opening: rest for _, opening, rest in sentences(section.findings, section.results.experiment.claims)}


def losing(finding, *losses):
    """The finding with every effect sure to be positive, except on these pairs of a rival's row and a metric."""

    def effect_of(effect):
        value = -2 if (effect.rival.name, effect.metric.name) in losses else 2
        return replace(effect, score=replace(effect.score, value=value, low=value - 1, high=value + 1))

    return replace(finding, effects=[effect_of(effect) for effect in finding.effects])


def test_every_claim_has_a_verdict_and_none_holds_beside_a_negative_effect(released):
    for section in released.values():
        assert {finding.claim.text for finding in section.findings} == {
            claim.text for claim in section.results.experiment.claims
        }
        for bar in (bar for group in by_claim(section.findings) for bar in bars(group)):
            assert 0 < bar.low <= bar.value <= bar.high < 100
            assert (bar.value > bar.zero) == (bar.figure.value > 0)
            assert {"holds": bar.low >= bar.margin, "fails": bar.high <= bar.margin}.get(
                bar.finding.verdict, bar.low <= bar.margin <= bar.high
            )


def test_a_papers_claim_is_judged_on_the_papers_method(released):
    findings = [finding for section in released.values() for finding in section.findings]
    assert {finding.system.role for finding in findings} == {"paper", "addition"}
    (phrases,) = (finding for finding in findings if finding.claim.text.startswith("LIL's phrases"))
    assert phrases.weakest.score.value == 9.5  # With the sign flipped, it is 18.8
    assert {finding.weakest.metric.title for finding in released["rcmd"].findings if not finding.is_addition} == {
        "Spearman",
        "Filtered F1",
    }
    assert "predicted deletion" not in said(released["selfexplain"])["We reproduced"]
    assert "predicted deletion" in said(released["selfexplain"])["Of Pellucid’s additions, we found"]


def test_a_win_on_perplexity_does_not_hide_a_loss_on_rouge(released):
    assert (
        "(on CNN/DailyMail, behind padding in ROUGE-1 and ROUGE-L)" in said(released["focus"])["We did not reproduce"]
    )
    assert "padding" not in said(released["focus"])["We reproduced"]


def test_a_verdict_that_is_not_the_same_everywhere_says_where(released):
    assert "similarity better than SimCSE (with DistilBERT);" in said(released["rcmd"])["We reproduced"]
    assert said(released["rcmd"])["We could not tell"].endswith("similarity better than SimCSE (with MiniLM).")
    assert said(released["aoa"])["We could not tell"].endswith("a plain average (on common nouns).")


def test_a_backbone_that_was_tried_on_less_says_so(invented):
    section = invented("selfexplain", {"preset": "cpu"})
    main, other = by_claim(section.findings)[0]
    doubtful = replace(main.effects[0], score=replace(main.effects[0].score, value=-1, low=-2, high=0))
    section = replace(section, findings=[replace(main, effects=[doubtful]), other])
    assert said(section)["We reproduced"].endswith("(on SST-2 with RoBERTa-base).")
    assert said(section)["We could not tell"].endswith("(on the mean of 5 with MiniLM).")
    assert seeds([section]) == "3 (13, 14, 15); only the first with RoBERTa-base"


def test_a_data_set_with_one_seed_is_not_counted_among_those_with_three(invented):
    def with_one_seed(finding):
        effects = [replace(effect, score=replace(effect.score, seeds=1)) for effect in finding.effects]
        return replace(finding, effects=effects)

    section = invented("focus", {"preset": "cpu"})
    assert seeds([section]) == "3 (13, 14, 15); only the first with BART-base"
    findings = [with_one_seed(found) if found.task.dataset == "cnn_dailymail" else found for found in section.findings]
    said = seeds([replace(section, findings=findings)])
    assert said == "3 (13, 14, 15); only the first with BART-base, and on CNN/DailyMail"


@pytest.mark.parametrize(
    ("small_losses", "bart_losses", "where"),
    [
        ([], [("bart_padding", "rouge1")], "on CNN/DailyMail with BART-base, behind padding in ROUGE-1"),
        ([("padding", "rouge1")], [("bart_padding", "rouge1")], "on CNN/DailyMail, behind padding in ROUGE-1"),
        (
            [("padding", "rouge1")],
            [("bart_padding", "rouge2"), ("bart_attention_offset", "rouge1")],
            "on CNN/DailyMail with flan-t5-small, behind padding in ROUGE-1; "
            "on CNN/DailyMail with BART-base, behind padding in ROUGE-2, and attention offset in ROUGE-1",
        ),
    ],
)
def test_a_backbone_is_named_once_and_only_where_the_backbones_differ(invented, small_losses, bart_losses, where):
    section = invented("focus", {"preset": "cpu"})
    dialogue, small, bart = (item for item in section.findings if item.claim.label == "Vectors beat other steering")
    findings = [losing(dialogue), losing(small, *small_losses), losing(bart, *bart_losses)]
    section = replace(section, findings=findings)
    assert said(section)["We did not reproduce"].endswith(f"({where}).")
    assert bars(findings)[-1].label.count("BART-base") == bars(findings)[-1].description.count("BART-base") == 1


def test_the_margin_comes_from_the_params_and_is_stated(invented):
    section = invented("selfexplain", {"selfexplain": {"accuracy_margin": 2}})
    assert section.findings[0].weakest.margin == 2
    assert "cost no accuracy, to within 2 points" in said(section)["We reproduced"]


@pytest.mark.parametrize("paper", ["focus", "aoa"])
def test_dev_data_gives_no_verdict_and_the_report_says_so(invented, paper):
    section = invented(paper, {paper: {"split": "dev"}})
    assert list(said(section)) == ["This run has no test scores to say"]


def test_a_reader_without_the_second_attention_says_nothing_of_it(invented):
    section = invented("aoa", {"aoa": {"model": {"query_weights": "average"}}})
    assert "second attention" in said(section)["This run has no test scores to say"]
    assert "none is quoted" in section.main.comparability


@pytest.mark.parametrize("paper", PAPERS)
def test_a_new_run_pairs_every_effect(invented, paper):
    assert {effect.paired for finding in invented(paper, {}).findings for effect in finding.effects} == {True}
