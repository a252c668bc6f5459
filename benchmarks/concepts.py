"""The concept store at up to a million phrases, under the exact index and the approximate one."""

import random
from collections.abc import Iterator
from functools import partial
from statistics import fmean
from unittest.mock import patch

import torch
from torch import Tensor

from benchmarks import inputs
from benchmarks.timing import Figure, race
from pellucid import SelfExplainClassifier
from pellucid.corpora.subj import read_subj
from pellucid.selfexplain import index
from pellucid.selfexplain.concepts import Concept, ConceptStore, embed_concepts
from pellucid.text.spans import Span
from pellucid.text.subwords import split_subwords
from pellucid.text.words import split_words

SIZES, QUERIES, K = (10_000, 100_000, 1_000_000), 512, 5


def run() -> Iterator[Figure]:
    classifier = SelfExplainClassifier.load(inputs.CLASSIFIER)
    concepts, config = _phrases(classifier, max(SIZES)), classifier.store.config
    with torch.no_grad():
        vectors = embed_concepts(concepts, classifier.backbone, config)
    outputs = classifier.read_whole(classifier.parser.parse(inputs.reviews(QUERIES)), "lil")
    queries = {
        "words": torch.stack([output.words for output in outputs]),
        "gil": torch.stack([output.sentence for output in outputs]),
    }
    for size in SIZES:
        work, stores = f"{size} phrases", {}
        for name, least in {"exact": size + 1, "approximate": 0}.items():
            with patch.object(index, "APPROXIMATE_FROM", least):
                built = race({name: partial(ConceptStore, concepts[:size], vectors[:size], config)}, rounds=1)[name]
            stores[name] = built.output
            yield Figure(work, name, "seconds_to_build", built.seconds)
        for retrieval, query_vectors in queries.items():
            timed = race(
                {name: partial(_search, store, query_vectors, retrieval, QUERIES) for name, store in stores.items()}
            )
            singly = race(
                {name: partial(_search, store, query_vectors[:20], retrieval, 1) for name, store in stores.items()}
            )
            for name in stores:
                yield Figure(work, name, f"ms_in_a_batch_by_{retrieval}", 1000 * timed[name].seconds / QUERIES)
                yield Figure(work, name, f"ms_alone_by_{retrieval}", 1000 * singly[name].seconds / 20)
            both = zip(timed["exact"].output, timed["approximate"].output, strict=True)
            recall = fmean(len({*true} & {*found}) / K for true, found in both)
            yield Figure(work, "approximate", f"recall_at_{K}_by_{retrieval}", recall)


def _search(store: ConceptStore, queries: Tensor, retrieval: str, batch_size: int) -> list[list[int]]:
    search = partial(store.search, one_per_source=retrieval == "words")
    return [row for batch in queries.split(batch_size) for row in search(batch, K, [()] * len(batch))]


def _phrases(classifier: SelfExplainClassifier, count: int) -> list[Concept]:
    """Distinct runs of words from film reviews and plots, since those have too few constituents."""
    config, subj = classifier.store.config, inputs.CORPORA / "subj"
    texts = [row.text for row in read_subj(subj / "quote.tok.gt9.5000", subj / "plot.tok.gt9.5000")]
    texts += inputs.reviews(None, ("train",))
    random.Random(inputs.SEED).shuffle(texts)
    found: dict[str, Concept] = {}
    for text, subwords in zip(
        texts, split_subwords(classifier.backbone.tokenizer, texts, config.max_tokens), strict=True
    ):
        words = [word for word in split_words(text) if subwords.positions(word)]
        for place, first in enumerate(words):
            for last in words[place : place + config.settings.max_words]:
                phrase = Span.of(text, first.start, last.end).text
                found.setdefault(phrase.lower(), Concept(phrase, "", text, first.start))
        if len(found) >= count:
            return list(found.values())[:count]
    raise SystemExit(f"Error: the texts hold {len(found)} phrases, and the benchmark needs {count}.")
