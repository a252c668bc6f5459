"""The concept store: the training set's phrases, their vectors, and a FAISS index over them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zlib import crc32

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from pellucid.errors import InputError
from pellucid.files import read_jsonl, write_jsonl
from pellucid.models.backbones import Backbone
from pellucid.models.batching import map_by_length, pooling_weights
from pellucid.models.saving import open_saved, saving
from pellucid.parsing.parser import Parse
from pellucid.selfexplain.encoding import encode, input_embeddings
from pellucid.selfexplain.index import index_for
from pellucid.selfexplain.phrases import ParsedExample, short_phrases
from pellucid.selfexplain.settings import ConceptSettings
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, split_subwords
from pellucid.text.words import lower_case_words
from pellucid.training.settings import Settings, Window

KIND = "concept-store"
DOUBT = 10
"""A word is counted as if it had also been in this many sentences that say nothing."""
LEAST_LIFT = 0.75
"""Of that of the sentence's best word."""


@dataclass(frozen=True)
class Concept:
    text: str
    label: str
    source: str
    """A training sentence with this phrase and label. The label is the commonest among sentences with the phrase."""
    start: int
    """Where the phrase begins in `source`."""


class StoreConfig(Settings):
    settings: ConceptSettings
    max_tokens: Window


class ConceptStore:
    def __init__(self, concepts: list[Concept], vectors: Tensor, config: StoreConfig) -> None:
        self.concepts, self.config = concepts, config
        self._ids = {concept.text.lower(): index for index, concept in enumerate(concepts)}
        self._most_from_one_source = max(Counter(concept.source for concept in concepts).values())
        self._distinctive: ConceptStore | None
        self.index_vectors(vectors)

    @classmethod
    def build(
        cls, examples: Sequence[ParsedExample], backbone: Backbone, settings: ConceptSettings, max_tokens: int
    ) -> Self:
        """One concept for each distinct short constituent in the first `max_tokens` of the examples."""
        backbone.check_window(max_tokens)
        tokenised = split_subwords(backbone.tokenizer, [example.parse.text for example in examples], max_tokens)
        uses: dict[str, list[Concept]] = defaultdict(list)
        for example, subwords in zip(examples, tokenised, strict=True):
            for phrase in filter(subwords.positions, short_phrases(example.parse, settings.max_words)):
                concept = Concept(phrase.text, example.label, example.parse.text, phrase.start)
                uses[phrase.text.lower()].append(concept)
        if not uses:
            raise InputError(f"The training texts have no phrase of up to {settings.max_words} words.")
        concepts, config = list(map(_typical, uses.values())), StoreConfig(settings=settings, max_tokens=max_tokens)
        return cls(concepts, embed_concepts(concepts, backbone, config), config)

    def refresh(self, backbone: Backbone) -> None:
        """Recompute and re-index the vectors, which go stale as the encoder learns."""
        self.index_vectors(embed_concepts(self.concepts, backbone, self.config))

    def ids_in(self, parse: Parse) -> frozenset[int]:
        """The concepts that are phrases of this text."""
        texts = (phrase.text.lower() for phrase in short_phrases(parse, self.config.settings.max_words))
        return frozenset(self._ids[text] for text in texts if text in self._ids)

    def search(
        self, queries: Tensor, k: int, excluded: Sequence[Collection[int]], *, one_per_source: bool = False
    ) -> list[list[int]]:
        """For each query, the ids of the k concepts of highest cosine, best first, leaving out its `excluded`.

        `one_per_source` keeps only each training sentence's best, and so gives fewer where there are not k sentences.
        """
        wanted = k + max(map(len, excluded))
        if wanted > len(self.concepts):
            raise InputError(
                f"Retrieving {k} concepts from other texts needs a store of {wanted}, and it holds "
                f"{len(self.concepts)}. Add training texts, or lower neighbours."
            )
        if one_per_source:
            wanted = min(wanted + (k - 1) * self._most_from_one_source, len(self.concepts))
        rows = []
        for row, excluded_ids in zip(self._index.nearest(queries, wanted), excluded, strict=True):
            best: dict[str | int, int] = {}
            for index in row:
                if index not in excluded_ids and len(best) < k:
                    best.setdefault(self.concepts[index].source if one_per_source else index, index)
            rows.append(list(best.values()))
        return rows

    def distinctive(self, at_least: int) -> "ConceptStore":
        """The part of the store that tells labels apart.

        A concept's vector holds the sense of its whole sentence, so filler such as "going to be" is as near to a
        text as the words that matter are.
        """
        if self._distinctive is None:
            if len(ids := distinctive_concepts(self.concepts)) < at_least:
                return self
            self._distinctive = ConceptStore([self.concepts[index] for index in ids], self.vectors[ids], self.config)
        return self._distinctive

    def save(self, folder: Path) -> None:
        with saving(folder, KIND, self.config) as staged:
            write_jsonl(staged / "concepts.jsonl", self.concepts)
            save_file({"vectors": self.vectors}, staged / "vectors.safetensors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = open_saved(folder, KIND, StoreConfig)
        vectors = load_file(folder / "vectors.safetensors")["vectors"]
        return cls(read_jsonl(folder / "concepts.jsonl", Concept), vectors, config)

    def index_vectors(self, vectors: Tensor) -> None:
        self.vectors = vectors
        self._index = index_for(vectors)
        self._distinctive = None


def distinctive_concepts(concepts: Sequence[Concept]) -> list[int]:
    """The ids of each training sentence's concepts with one of the words that say most for its label.

    A word says as much as it raises the label's share of the sentences. One that is seen seldom is trusted less.
    """

    def words(text: str) -> set[str]:
        return set(lower_case_words(text))

    by_sentence = defaultdict(list)
    for index, concept in enumerate(concepts):
        by_sentence[concept.source, concept.label].append(index)
    labels = Counter(label for _, label in by_sentence)
    together = Counter((word, label) for source, label in by_sentence for word in words(source))
    anywhere = Counter(word for word, _ in together.elements())

    def lift(word: str, label: str) -> float:
        expected = anywhere[word] * labels[label] / labels.total()
        return (together[word, label] - expected) / (anywhere[word] + DOUBT)

    kept = []
    for (source, label), ids in by_sentence.items():
        least = max((lift(word, label) for word in words(source)), default=0) * LEAST_LIFT
        kept += [n for n in ids if any(lift(word, label) >= least > 0 for word in words(concepts[n].text))]
    return sorted(kept)


def _typical(uses: list[Concept]) -> Concept:
    """A use of a phrase under its commonest label. Ties go by a hash, since files are often sorted by label."""
    counts = Counter(use.label for use in uses)
    return max(uses, key=lambda use: (counts[use.label], crc32(f"{use.text} {use.source}".encode())))


def embed_concepts(concepts: list[Concept], backbone: Backbone, config: StoreConfig) -> Tensor:
    """The mean of each concept's tokens [concept, hidden]. A sentence is read once for all of its concepts."""
    kind = config.settings.vectors
    spans: dict[str, dict[int, Span]] = defaultdict(dict)  # By the text to read, and the concept's id
    for index, concept in enumerate(concepts):
        text, start = (concept.text, 0) if kind == "alone" else (concept.source, concept.start)
        spans[text][index] = Span.of(text, start, start + len(concept.text))
    backbone.model.eval()

    def embed(batch: list[tuple[Subwords, dict[int, Span]]]) -> list[Tensor]:
        texts = [subwords for subwords, _ in batch]
        tokens = input_embeddings(backbone, texts) if kind == "input" else encode(backbone, texts).last
        groups = [[subwords.positions(span) for span in concept_spans.values()] for subwords, concept_spans in batch]
        means = (pooling_weights(groups, tokens.shape[1], tokens.device) @ tokens).cpu()
        return [row[: len(group)].clone() for row, group in zip(means, groups, strict=True)]

    texts = list(zip(split_subwords(backbone.tokenizer, list(spans), config.max_tokens), spans.values(), strict=True))
    vectors = torch.cat(map_by_length(embed, texts, lambda text: len(text[0].ids), "concepts"))
    return vectors[torch.tensor([index for concept_spans in spans.values() for index in concept_spans]).argsort()]
