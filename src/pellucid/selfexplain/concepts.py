"""The concept store: the training set's phrases, their vectors, and a FAISS index over them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import faiss
import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import normalize

from pellucid.errors import InputError
from pellucid.files import read_jsonl, write_jsonl
from pellucid.selfexplain.phrases import ParsedExample, short_phrases
from pellucid.selfexplain.settings import ConceptSettings
from pellucid.text.subwords import Subwords, split_subwords
from pellucid.training.backbones import Backbone
from pellucid.training.batching import map_by_length, pad, pooling_weights
from pellucid.training.devices import device_of
from pellucid.training.saving import open_saved, saving

KIND = "concept-store"
TOKENS_PER_WORD = 8  # Ample for words; it only stops a pasted address from filling a batch


@dataclass(frozen=True)
class Concept:
    text: str
    label: str
    source: str
    """The first training sentence with this phrase. The label is that sentence's."""


class ConceptStore:
    def __init__(self, concepts: list[Concept], vectors: Tensor, settings: ConceptSettings) -> None:
        self.concepts, self.settings = concepts, settings
        self._ids = {concept.text.lower(): index for index, concept in enumerate(concepts)}
        self._index_vectors(vectors)

    @classmethod
    def build(cls, examples: Sequence[ParsedExample], backbone: Backbone, settings: ConceptSettings) -> Self:
        """One concept for each distinct short constituent of the examples."""
        distinct: dict[str, Concept] = {}
        for example in examples:
            for phrase in short_phrases(example.parse, settings.max_words):
                distinct.setdefault(phrase.text.lower(), Concept(phrase.text, example.label, example.parse.text))
        if not distinct:
            raise InputError(f"The training texts have no phrase of up to {settings.max_words} words.")
        concepts = list(distinct.values())
        return cls(concepts, _embed(concepts, backbone, settings), settings)

    def refresh(self, backbone: Backbone) -> None:
        """Recompute and re-index the vectors, which go stale as the encoder learns."""
        self._index_vectors(_embed(self.concepts, backbone, self.settings))

    def ids_of(self, phrases: Sequence[str]) -> frozenset[int]:
        return frozenset(self._ids[text] for text in map(str.lower, phrases) if text in self._ids)

    def search(self, queries: Tensor, k: int, excluded: Sequence[Collection[int]]) -> Tensor:
        """Ids [query, k] of the concepts of highest cosine, best first, leaving out each query's `excluded`."""
        wanted = k + max(map(len, excluded))
        if wanted > len(self.concepts):
            raise InputError(
                f"Retrieving {k} concepts from other texts needs a store of {wanted}, and it holds "
                f"{len(self.concepts)}. Add training texts, or lower neighbours."
            )
        _, found = self._index.search(_unit(queries), wanted)
        rows = zip(found.tolist(), excluded, strict=True)
        return torch.tensor([[index for index in row if index not in own][:k] for row, own in rows])

    def save(self, folder: Path) -> None:
        with saving(folder, KIND, self.settings) as staged:
            write_jsonl(staged / "concepts.jsonl", self.concepts)
            save_file({"vectors": self.vectors}, staged / "vectors.safetensors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = open_saved(folder, KIND, ConceptSettings)
        vectors = load_file(folder / "vectors.safetensors")["vectors"]
        return cls(read_jsonl(folder / "concepts.jsonl", Concept), vectors, settings)

    def _index_vectors(self, vectors: Tensor) -> None:
        self.vectors = vectors
        self._index = faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(_unit(vectors))


def _unit(vectors: Tensor) -> np.ndarray:
    return normalize(vectors.detach().float(), dim=1).cpu().numpy()


def _embed(concepts: list[Concept], backbone: Backbone, settings: ConceptSettings) -> Tensor:
    """Each phrase is read alone, so that its vector holds its own meaning and not its sentence's."""
    encoder, device = backbone.model.eval(), device_of(backbone.model)

    def embed(batch: list[Subwords]) -> list[Tensor]:
        ids, mask = pad([phrase.ids for phrase in batch], backbone.tokenizer.pad_token_id, device)
        if settings.vectors == "input":
            tokens = encoder.get_input_embeddings()(ids)
        else:
            tokens = encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        words = [[[n for n, (start, end) in enumerate(phrase.offsets) if start < end]] for phrase in batch]
        return list((pooling_weights(words, ids.shape[1], device) @ tokens)[:, 0].cpu())

    texts = [concept.text for concept in concepts]
    phrases = split_subwords(backbone.tokenizer, texts, TOKENS_PER_WORD * settings.max_words)
    return torch.stack(map_by_length(embed, phrases, lambda phrase: len(phrase.ids), "concepts"))
