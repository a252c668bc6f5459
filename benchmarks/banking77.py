"""`fit_classifier` on banking77's test set, beside a frozen encoder with logistic regression and a bag of words.

The settings were chosen on rows of the training file. Each baseline is fitted to all the rows that Pellucid is given.
"""

import random
import re
import time
from collections.abc import Iterator, Sequence
from statistics import fmean

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.inputs import SEED, corpus_file
from benchmarks.timing import Figure
from pellucid import SelfExplainClassifier, evaluate_classifier, fit_classifier
from pellucid.corpora.examples import LabelledText, seeded_subset
from pellucid.corpora.user_files.grid import Columns
from pellucid.corpora.user_files.rows import read_rows
from pellucid.models.backbones import SMALL_ENCODER, load_encoder
from pellucid.selfexplain.baselines import bag_of_words_labels
from pellucid.selfexplain.probe import REGRESSION, fit_probe, suspect_labels, text_vectors
from pellucid.selfexplain.recipe import MAX_TOKENS

FLIPPED, DRAWS = 30, 5


def run() -> Iterator[Figure]:
    train, test = _read("train"), _read("test")
    labels = sorted({row.label for row in train})

    def draw(sizes: dict[str, int | None]) -> list[LabelledText]:
        by_label = {label: [row for row in train if row.label == label] for label in sizes}
        return [row for label, size in sizes.items() for row in seeded_subset(by_label[label], size, SEED)]

    yield from _wrong_labels(draw(dict.fromkeys(labels, 20)), labels)
    some = random.Random(SEED + 1).sample(labels, 20)
    uneven = draw({label: 8 if place % 2 else 80 for place, label in enumerate(some)})
    yield from _scores("20 labels, with 80 or 8 each", uneven, [row for row in test if row.label in some])
    for size in (5, 20, None):
        work = f"{size or 'all'} for each label"
        yield from _scores(work, draw(dict.fromkeys(labels, size)), test, concepts=size == 20)


def _read(split: str) -> list[LabelledText]:
    rows = read_rows(corpus_file(f"banking77/{split}.csv"), Columns(["text", "category"]))
    return [LabelledText(row["text"], row["category"]) for row in rows]


def _scores(
    work: str, train: Sequence[LabelledText], test: Sequence[LabelledText], *, concepts: bool = False
) -> Iterator[Figure]:
    (texts, labels), (asked, gold) = (([r.text for r in rows], [r.label for r in rows]) for rows in (train, test))
    encoder = load_encoder(SMALL_ENCODER)
    probe = fit_probe(text_vectors(encoder, texts, MAX_TOKENS), labels)
    baselines = {
        "bag_of_words": bag_of_words_labels(train, asked, **REGRESSION),
        "frozen_encoder": probe.predict(text_vectors(encoder, asked, MAX_TOKENS)).tolist(),
    }
    for system, predicted in baselines.items():
        yield Figure(work, system, "accuracy", 100 * fmean(map(str.__eq__, predicted, gold)))
    for system, frozen in {"pellucid_frozen": True, "pellucid": False}.items():
        started = time.process_time()
        model = fit_classifier(texts, labels, frozen=frozen).model
        yield Figure(work, system, "processor_seconds", time.process_time() - started)
        evaluation = evaluate_classifier(model, asked, gold)
        right = [row.right for row in evaluation.predictions]
        gains = [
            ours - (theirs == true) for ours, theirs, true in zip(right, baselines["frozen_encoder"], gold, strict=True)
        ]
        yield Figure(work, system, "accuracy", evaluation.accuracy)
        yield Figure(work, system, "right_where_frozen_encoder_is_wrong", gains.count(1))
        yield Figure(work, system, "wrong_where_frozen_encoder_is_right", gains.count(-1))
        yield Figure(work, system, "calibration_error", evaluation.calibration_error)
        if concepts and not frozen:
            yield from _concepts(model, [row.text for row in evaluation.predictions if not row.right])


def _concepts(model: SelfExplainClassifier, mistakes: list[str]) -> Iterator[Figure]:
    """Of the three that a display shows. Filler is a phrase of nothing but scikit-learn's stop words."""
    for retrieval in ("words", "distinctive"):
        shown = [
            (set(re.findall(r"[a-z]{2,}", concept.text.lower())) <= ENGLISH_STOP_WORDS, concept.label == result.label)
            for result in model.classify_many(mistakes, retrieval=retrieval)
            for concept in result.concepts[:3]
        ]
        for metric, hits in zip(("percent_filler", "percent_with_the_label"), zip(*shown, strict=True), strict=True):
            yield Figure(f"concepts of {len(mistakes)} mistakes", retrieval, metric, 100 * fmean(hits))


def _wrong_labels(rows: list[LabelledText], labels: list[str]) -> Iterator[Figure]:
    vectors, found = text_vectors(load_encoder(SMALL_ENCODER), [row.text for row in rows], MAX_TOKENS), []
    for draw in range(DRAWS):
        generator, noisy = random.Random(100 + draw), list(rows)
        flipped = generator.sample(range(len(rows)), FLIPPED)
        for index in flipped:
            others = [label for label in labels if label != rows[index].label]
            noisy[index] = LabelledText(rows[index].text, generator.choice(others))
        found.append(sum(suspect.index in flipped for suspect in suspect_labels(vectors, noisy)[:FLIPPED]))
    work = f"{FLIPPED} flipped labels of {len(rows)}"
    yield Figure(work, "random", f"found_in_first_{FLIPPED}", FLIPPED * FLIPPED / len(rows))
    yield Figure(work, "pellucid", f"found_in_first_{FLIPPED}", fmean(found))
