"""Rank the sentences behind the chat model's own answers by every method, and really delete each method's best."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pellucid.experiments.focus.chat.cases import Case
from pellucid.experiments.focus.steps.chat.loading import load_chat_model
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.baselines import overlap_scores
from pellucid.focus.chat.baselines import context_cite
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.predictions import Prediction, Predictions
from pellucid.resuming import map_in_blocks


def run(*, cases: Path, backbone: str, answer_tokens: int, data_seed: int, predictions: Path) -> Outcome:
    model = load_chat_model(backbone, answer_tokens)

    def attribute(item: int, case: Case) -> dict[str, Prediction]:
        answered = replace(case, target=model.write(case) or case.target)
        scores = {
            "random": np.random.default_rng([data_seed, item]).random(len(case.sentences)),
            "word_overlap": overlap_scores(answered, answered.target),
            "attention": model.attribute(answered, [], "attention", 0).sentences[0].numpy(),
            "context_cite": context_cite(model.generator, answered, data_seed),
            "cached_loo": model.attribute(answered, [], "cached_loo", 0).sentences[0].numpy(),
        }
        ablation, rows = model.ablation(answered), {}
        scores["loo"] = ablation.deleted([frozenset([sentence]) for sentence in case.sentences])[0].numpy()
        for method, values in scores.items():
            best = [case.sentences[place] for place in np.argsort(-values, kind="stable")[:3]]
            one, three = ablation.deleted([frozenset(best[:1]), frozenset(best)])[0].tolist()
            measures = {"fall_at_1": one, "fall_at_3": three, "supporting": float(best[0] in case.highlights)}
            rows[method] = Prediction(item, best[0].text, measures)
        return rows

    def attribute_block(block: Sequence[tuple[int, Case]]) -> list[dict[str, Prediction]]:
        return [attribute(*numbered) for numbered in block]

    numbered = list(enumerate(read_jsonl(cases, Case)))
    rows = list(map_in_blocks(attribute_block, numbered, dict[str, Prediction], block=1, description="attributing"))
    write_jsonl(
        predictions, [Predictions(method, [row[method] for row in rows]) for method in (rows[0] if rows else ())]
    )
    return Outcome(models={"backbone": model.generator.backbone.origin})
