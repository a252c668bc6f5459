"""Texts cut down to their explanations, to train a fresh classifier on (FRESH: Jain et al. 2020)."""

import random
from collections.abc import Sequence

from pellucid.parsing.parser import Parse
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.baselines import random_scores
from pellucid.selfexplain.deletion.measuring import only
from pellucid.selfexplain.phrases import within_budget, within_words
from pellucid.selfexplain.settings import Evidence
from pellucid.text.spans import ScoredSpan
from pellucid.text.words import is_punctuation, split_words

SEPARATOR = "; "


def extract_evidence(
    classifier: SelfExplainClassifier, parses: Sequence[Parse], *, budget: float, seen: bool, seed: int
) -> dict[Evidence, list[str]]:
    """Each kind of evidence for each text. Phrases hold `budget` of its words, whatever their ranking.

    Texts that the classifier has `seen` are denied their own phrases as concepts, which new texts would not find.
    """
    texts = classifier.prepare(parses)

    def cut(rankings: Sequence[Sequence[ScoredSpan]]) -> list[str]:
        return [
            only(parse.text, within_budget(ranking, parse, budget))
            for parse, ranking in zip(parses, rankings, strict=True)
        ]

    outputs = classifier.read(texts, "lil")
    lil = cut([output.phrases for output in outputs])
    excluded_concepts = [classifier.store.ids_in(parse) for parse in parses] if seen else None
    retrieved = classifier.nearest_concepts(outputs, "gil", excluded_concepts)
    concepts = [SEPARATOR.join(concept.text for concept in row) for row in retrieved]
    both = [SEPARATOR.join(pair) for pair in zip(lil, concepts, strict=True)]
    generator = random.Random(seed)
    shuffled = [random_scores(text.phrases, generator) for text in texts]

    def random_for(evidence: list[str]) -> list[str]:
        """Draw as many random words from each text as its evidence has, or all of them if the text is shorter."""
        counts = [sum(not is_punctuation(word.text) for word in split_words(row)) for row in evidence]
        rows = zip(parses, shuffled, counts, strict=True)
        return [only(parse.text, within_words(ranking, parse, count)) for parse, ranking, count in rows]

    return {
        "random": cut(shuffled),
        "lil_paper": cut([[phrase.scored(-phrase.score) for phrase in output.phrases] for output in outputs]),
        "lil": lil,
        "predicted_deletion": cut([output.phrases for output in classifier.read(texts, "predicted_deletion")]),
        "random_for_gil": random_for(concepts),
        "gil": concepts,
        "random_for_lil_and_gil": random_for(both),
        "lil_and_gil": both,
    }
