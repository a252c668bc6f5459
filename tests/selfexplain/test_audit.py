import random

import pytest
import torch

from pellucid.experiments.selfexplain.steps import audit, own_ranking
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.pipeline.predictions import Predictions
from pellucid.selfexplain.audit.faithfulness import Prober, correlations
from pellucid.selfexplain.audit.rankings import rank_every_way
from pellucid.selfexplain.baselines import random_scores
from pellucid.selfexplain.deletion.measuring import measure_deletions, only, without
from pellucid.selfexplain.phrases import ParsedExample, local_phrases, short_phrases, within_budget, words_of
from pellucid.selfexplain.settings import AuditSettings
from pellucid.selfexplain.sufficiency import SEPARATOR, extract_evidence
from pellucid.text.spans import ScoredSpan


@pytest.mark.parametrize("share", [0.01, 0.2, 0.5, 1])
def test_any_ranking_fills_a_budget_exactly(examples, share):
    generator = random.Random(0)
    for parse in (example.parse for example in examples):
        kept = within_budget(random_scores(local_phrases(parse, 5), generator), parse, share)
        covered = [word for phrase in kept for word in words_of(parse) if phrase.overlaps(word)]
        assert len(covered) == len(set(covered)) == max(1, int(share * len(words_of(parse)) + 0.5))


def test_comprehensiveness_and_sufficiency_by_hand(chart_parser):
    def classify(texts):  # The second label's probability is 0.1, and 0.4 more for each "good"
        return torch.tensor([[0.9 - 0.4 * text.count("good"), 0.1 + 0.4 * text.count("good")] for text in texts]).log()

    (parse,) = chart_parser.parse(["good food good wine"])
    best, worst = ([word.scored(sign * (word.text == "good")) for word in words_of(parse)] for sign in (1, -1))
    prober = Prober(classify, [parse], [0.25, 0.5])
    falls = [prober.fall(rewrite, [ranking])[0] for rewrite in (without, only) for ranking in (best, worst)]
    assert falls == pytest.approx([(0.4 + 0.8) / 2, 0, (0.4 + 0) / 2, 0.8])


def test_correlation_is_over_shared_phrases_and_a_flat_ranking_scores_nothing():
    def ranking(*scores):
        return [ScoredSpan("", place, place + 1, score) for place, score in enumerate(scores)]

    ours = [ranking(1, 2, 3, -9), ranking(3, 2, 1), ranking(1, 1, 1), ranking(1, 2), []]
    truths = [ranking(0, 5, 6), ranking(0, 5, 6), ranking(0, 5, 6), ranking(4, 4), ranking(1, 2)]
    assert correlations(ours, truths) == pytest.approx([1, -1, 0])


def test_every_ranking_scores_the_same_phrases_and_its_passes_are_counted(classifier, examples):
    parses = [example.parse for example in examples[:3]]
    ranked = rank_every_way(classifier, parses, AuditSettings(verify=2, gradient_steps=4, gradient_blank="pad"), 0)
    places = {tuple((p.start, p.end) for own in ranking.phrases for p in own) for ranking in ranked.values()}
    (phrases,) = places
    passes = {name: ranking.passes for name, ranking in ranked.items()}
    assert 3 <= passes.pop("verified_deletion") < passes["exhaustive_deletion"]
    assert passes == pytest.approx(
        dict.fromkeys(["lil_paper", "lil", "predicted_deletion"], 1)
        | {"random": 0, "integrated_gradients": 5, "exhaustive_deletion": 1 + len(phrases) / 3}
    )


def test_evidence_has_equal_lengths_and_a_training_text_is_denied_its_own_concepts(classifier, examples):
    parses = [example.parse for example in examples]

    def own_concepts(evidence):
        rows = zip(parses, evidence["gil"], strict=True)
        return sum(p.text in concepts.split(SEPARATOR) for parse, concepts in rows for p in short_phrases(parse, 5))

    seen, new = (extract_evidence(classifier, parses, budget=0.3, seen=seen, seed=0) for seen in (True, False))
    assert own_concepts(seen) == 0 < own_concepts(new)
    kinds = ["random", "lil_paper", "lil", "predicted_deletion"]
    assert len({tuple(seen[kind]) for kind in kinds}) == len(kinds)
    assert len({tuple(len(words_of(p)) for p in classifier.parser.parse(seen[kind])) for kind in kinds}) == 1
    assert seen["lil_and_gil"][0] == seen["lil"][0] + SEPARATOR + seen["gil"][0]
    for kind in ("gil", "lil_and_gil"):
        whole, evidence, control = (
            [len(words_of(parse)) for parse in own]
            for own in (parses, *map(classifier.parser.parse, (seen[kind], seen[f"random_for_{kind}"])))
        )
        assert control == list(map(min, whole, evidence))


def test_the_whole_of_a_short_text_is_not_one_of_its_phrases(chart_parser):
    short, single = chart_parser.parse(["The film is good.", "Wonderful!"])
    assert short.text in {phrase.text for phrase in short_phrases(short, 5)}
    assert {"The film", "good"} <= {phrase.text for phrase in local_phrases(short, 5)}
    assert not any(phrase.text.startswith("The film is good") for phrase in local_phrases(short, 5))
    assert [phrase.text for phrase in local_phrases(single, 5)] == ["Wonderful"]


def test_the_audit_turns_peoples_labels_towards_the_prediction_and_divides_by_exhaustive_deletion(
    classifier, examples, tmp_path
):
    def tree(example):  # Each word's sentiment follows what deleting it really does
        words = words_of(example.parse)
        logits = classifier.plain.logits([example.parse.text])
        (measured,) = measure_deletions(classifier.plain.logits, [example.parse.text], list(logits), [words])
        ranked = sorted(measured, key=lambda word: word.score, reverse=example.label == "negative")
        levels = {word.start: 5 * place // len(ranked) for place, word in enumerate(ranked)}
        return f"(2 {' '.join(f'({levels.get(word.start, 2)} {word.text})' for word in example.parse.words)})\n"

    rows = [next(row for row in examples if row.label == label) for label in ("positive", "negative")]
    parses = classifier.parser.parse([" ".join(word.text for word in row.parse.words) for row in rows])
    rows = [ParsedExample(parse, row.label) for parse, row in zip(parses, rows, strict=True)]
    (tmp_path / "sst").mkdir()
    (tmp_path / "sst/test.txt").write_text("".join(map(tree, rows)))
    write_jsonl(tmp_path / "parsed", rows)
    classifier.save(tmp_path / "model")
    audit.run(
        classifier=tmp_path / "model",
        parsed=tmp_path / "parsed",
        treebank=[tmp_path / "sst/test.txt"],
        audit=AuditSettings(gradient_steps=2, gradient_blank="pad"),
        data_seed=0,
        rankings=tmp_path / "rankings",
        predictions=tmp_path / "predictions",
    )
    measured = {ranking.key: ranking.rows for ranking in read_jsonl(tmp_path / "predictions", Predictions)}
    assert [row.measures["human_label_spearman"] > 0.9 for row in measured["exhaustive_deletion"]] == [True, True]


def test_the_example_ranking_with_an_empty_blank_is_exhaustive_deletion(
    root, classifier, examples, tmp_path, monkeypatch
):
    monkeypatch.chdir(root)
    classifier.save(tmp_path / "model")
    write_jsonl(tmp_path / "parsed", examples[:3])
    shared = {name: tmp_path / name for name in ("parsed", "rankings", "predictions")}
    shared |= {"classifier": tmp_path / "model", "treebank": [], "data_seed": 0}
    shared["audit"] = AuditSettings(gradient_steps=2, gradient_blank="pad")
    audit.run(**shared)
    *_, exhaustive = read_jsonl(tmp_path / "predictions", Predictions)
    system = OwnSystem(function="examples.own_systems:occlusion", settings={"blank": ""})
    own_ranking.run(system="mine", own_system=system, **shared)
    (mine,) = read_jsonl(tmp_path / "predictions", Predictions)
    assert [row.output for row in mine.rows] == [row.output for row in exhaustive.rows]
    assert min(row.measures["deletion_spearman"] for row in mine.rows) > 0.99
    assert mine.totals == pytest.approx(exhaustive.totals, abs=1)
