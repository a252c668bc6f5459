"""Score every ranking of phrases against real deletion, and against people's labels where SST has them."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.sst import read_sst_phrases
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.outcome import Outcome, Score, only
from pellucid.pipeline.scoring import Scorer
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.audit.faithfulness import Prober, correlations
from pellucid.selfexplain.audit.rankings import rank_every_way
from pellucid.selfexplain.deletion import measuring
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import AuditSettings
from pellucid.text.spans import ScoredSpan

OURS = ("predicted_deletion", "verified_deletion")


def run(
    *,
    dataset: str,
    classifier: Path,
    parsed: Path,
    files: list[Path],
    audit: AuditSettings,
    resamples: int,
    data_seed: int,
    rankings: Path,
) -> Outcome:
    model = SelfExplainClassifier.load(classifier)
    model.plain.network.requires_grad_(False)  # Or integrated gradients would be timed with the weights' too
    parses = [example.parse for example in seeded_subset(read_jsonl(parsed, ParsedExample), audit.size, data_seed)]
    parses = [first for first, *_ in model.in_windows(parses)]  # Integrated gradients see no further
    ranked = rank_every_way(model, parses, audit, data_seed)
    write_jsonl(
        rankings,
        (
            {"text": parse.text} | {name: ranking.phrases[row] for name, ranking in ranked.items()}
            for row, parse in enumerate(parses)
        ),
    )

    prober = Prober(model.plain.logits, parses, audit.budgets)
    deleted = {name: prober.fall(measuring.without, ranking.phrases) for name, ranking in ranked.items()}
    truths = {"deletion_spearman": ranked["exhaustive_deletion"].phrases}
    if dataset in ("sst2", "sst2_glue"):
        trees = read_sst_phrases(only(files, f"sst/{audit.split}.txt"))
        labelled = {text.lower(): phrases for text, phrases in trees.items()}
        truths["human_label_spearman"] = [
            _towards(model.config.labels[label], labelled.get(parse.text.lower(), []))
            for parse, label in zip(parses, prober.labels, strict=True)
        ]

    scorer = Scorer(dataset if audit.split == "test" else f"{dataset}_{audit.split}", resamples, data_seed)
    scores = []
    for name, ranking in ranked.items():
        scores.append(scorer.score(name, "comprehensiveness", deleted[name]))
        if name in OURS:
            rival, metric = deleted["integrated_gradients"], "comprehensiveness_minus_integrated_gradients"
            scores.append(scorer.difference(name, metric, deleted[name], rival))
            both = np.stack([deleted[name], deleted["exhaustive_deletion"]], axis=1)
            scores.append(scorer.score(name, "percent_of_exhaustive", both, _ratio))
        scores.append(scorer.score(name, "sufficiency", prober.fall(measuring.only, ranking.phrases)))
        for metric, truth in truths.items():
            if values := correlations(ranking.phrases, truth):
                scores.append(scorer.score(name, metric, values))
        scores.append(Score(scorer.dataset, name, "encoder_passes", ranking.passes, None, None, len(parses)))
    return Outcome(scores, notes={f"{name}_ms": round(ranking.milliseconds, 2) for name, ranking in ranked.items()})


def _towards(label: str, sentiments: list[ScoredSpan]) -> list[ScoredSpan]:
    """A ranking scores support for the predicted label, so for a negative one the sentiments turn round."""
    return sentiments if label == "positive" else [span.scored(-span.score) for span in sentiments]


def _ratio(pairs: NDArray[np.float64]) -> float:
    return 100 * float(pairs[:, 0].mean() / pairs[:, 1].mean())
