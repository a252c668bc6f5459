"""The audit's texts, and how any ranking of their phrases is measured."""

from collections.abc import Sequence
from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.sst import read_sst_phrases
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import only
from pellucid.pipeline.predictions import Prediction, Predictions
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.audit.faithfulness import Prober, correlations
from pellucid.selfexplain.audit.rankings import Ranked, Scores
from pellucid.selfexplain.deletion import measuring
from pellucid.selfexplain.phrases import ParsedExample, without_overlaps
from pellucid.selfexplain.settings import AuditSettings
from pellucid.text.spans import ScoredSpan, best_first

SHOWN_PHRASES = 3


class Audit:
    def __init__(
        self, classifier: Path, parsed: Path, treebank: list[Path], settings: AuditSettings, data_seed: int
    ) -> None:
        """`treebank` has SST's files, if people labelled the phrases of this data set."""
        self.model = SelfExplainClassifier.load(classifier)
        self.model.plain.network.requires_grad_(False)  # Or integrated gradients would be timed with the weights' too
        examples = read_jsonl(parsed, ParsedExample)
        self.items = seeded_subset(range(len(examples)), settings.size, data_seed)
        # Integrated gradients see only a text's first window, so that is what every ranking is given.
        self.parses = [first for first, *_ in self.model.in_windows([examples[item].parse for item in self.items])]
        self.prober = Prober(self.model.plain.logits, self.parses, settings.budgets)
        self._truths: dict[str, Scores] = {}
        if treebank:
            trees = read_sst_phrases(only(treebank, f"sst/{settings.split}.txt"))
            labelled = {text.lower(): phrases for text, phrases in trees.items()}
            self._truths["human_label_spearman"] = [
                towards(self.model.config.labels[label], labelled.get(parse.text.lower(), []))
                for parse, label in zip(self.parses, self.prober.labels, strict=True)
            ]

    def measure(self, name: str, ranked: Ranked, exhaustive: Scores) -> Predictions:
        deleted, kept = (self.prober.fall(rewrite, ranked.phrases) for rewrite in (measuring.without, measuring.only))
        rows = []
        for place, (item, phrases) in enumerate(zip(self.items, ranked.phrases, strict=True)):
            measures = {"comprehensiveness": float(deleted[place]), "sufficiency": float(kept[place])}
            for metric, truth in ({"deletion_spearman": exhaustive} | self._truths).items():
                if correlation := correlations([phrases], [truth[place]]):  # A truth that ties all phrases gives none
                    measures[metric] = correlation[0]
            best = without_overlaps(best_first(phrases))[:SHOWN_PHRASES]
            rows.append(Prediction(item, " | ".join(phrase.text for phrase in best), measures))
        return Predictions(name, rows, {"encoder_passes": ranked.passes}, ranked.milliseconds * len(rows) / 1000)


def towards(label: str, sentiments: Sequence[ScoredSpan]) -> list[ScoredSpan]:
    """A ranking scores support for the predicted label, so for a negative one the sentiments turn round."""
    return [span if label == "positive" else span.scored(-span.score) for span in sentiments]
