"""The RCMD scorer: two texts in, a similarity and the word links that add up to it out."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from pellucid.errors import InputError
from pellucid.rcmd.model import PLANS, contributions
from pellucid.rcmd.results import Comparison, Link, Sides
from pellucid.rcmd.settings import Method, RCMDSettings
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, require_text, split_subwords
from pellucid.text.words import split_words
from pellucid.training.backbones import Backbone, load_encoder
from pellucid.training.batching import map_by_length, pad
from pellucid.training.devices import device_of
from pellucid.training.saving import is_saved, open_saved, saving
from pellucid.training.settings import Settings

KIND = "rcmd"
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class RCMDConfig(Settings):
    backbone: str
    settings: RCMDSettings


class RCMDScorer:
    """Scores how alike two texts are, and shows which words made the score.

    Example:
        scorer = RCMDScorer.load()
        scorer.compare("The cat is asleep.", "A kitten naps.").links[0]
    """

    def __init__(self, backbone: Backbone, settings: RCMDSettings) -> None:
        backbone.check_window(settings.max_tokens)
        self.backbone, self.config = backbone, RCMDConfig(backbone=backbone.origin, settings=settings)
        self.head: nn.Module = nn.Identity()
        if settings.head:
            size = backbone.model.config.hidden_size
            self.head = nn.Linear(size, size)
            self.head.load_state_dict({"weight": torch.eye(size), "bias": torch.zeros(size)})
        self.network = nn.ModuleList([backbone.model, self.head]).to(device_of(backbone.model)).eval()

    @classmethod
    def load(cls, model: str | Path = DEFAULT_MODEL) -> Self:
        """A saved scorer, or any Hugging Face encoder, by name or folder, as it is."""
        folder = Path(model)
        if not is_saved(folder):
            return cls(load_encoder(model), RCMDSettings())
        config = open_saved(folder, KIND, RCMDConfig)
        scorer = cls(load_encoder(folder / "encoder", config.backbone), config.settings)
        scorer.head.load_state_dict(load_file(folder / "head.safetensors"))
        return scorer

    def save(self, folder: str | Path) -> None:
        with saving(Path(folder), KIND, self.config) as staged:
            self.backbone.save(staged / "encoder")
            save_file(self.head.state_dict(), staged / "head.safetensors")

    def compare(self, a: str, b: str, method: Method = "rcmd") -> Comparison:
        if method not in PLANS:
            raise InputError(f"Unknown method {method!r}. Choose from: {', '.join(PLANS)}.")
        require_text(a, "first text")
        require_text(b, "second text")
        vectors = self.token_vectors([a, b])
        parts = contributions(vectors[a], vectors[b], method)
        left, right = self._tokenise([a, b])
        left_words, right_words = _word_of_each_token(a, left), _word_of_each_token(b, right)
        shares: dict[tuple[Span, Span], float] = defaultdict(float)
        rest = 0.0
        for i, j in parts.nonzero().tolist():
            if i in left_words and j in right_words:
                shares[left_words[i], right_words[j]] += float(parts[i, j])
            else:
                rest += float(parts[i, j])
        return Comparison(
            a=a,
            b=b,
            score=float(parts.double().sum()),
            links=sorted((Link(*words, share) for words, share in shares.items()), key=lambda link: -link.score),
            rest=rest,
            method=method,
            model=self.config.backbone,
            unknown=Sides(left.unknown, right.unknown),
            unread=Sides(left.unread, right.unread),
        )

    def token_vectors(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """Each distinct text's vectors [token, hidden], special tokens included."""

        def encode(batch: list[list[int]]) -> list[Tensor]:
            vectors = self.encode(batch)[0].cpu()
            return [vectors[row, : len(ids)] for row, ids in enumerate(batch)]

        distinct = list(dict.fromkeys(texts))
        ids = [subwords.ids for subwords in self._tokenise(distinct)]
        return dict(zip(distinct, map_by_length(encode, ids, len, "encoding"), strict=True))

    def encode(self, batch: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Token vectors [batch, token, hidden] and their mask."""
        ids, mask = pad(batch, self.backbone.tokenizer.pad_token_id, device_of(self.network))
        return self.head(self.backbone.model(input_ids=ids, attention_mask=mask.long()).last_hidden_state), mask

    def _tokenise(self, texts: Sequence[str]) -> list[Subwords]:
        return split_subwords(self.backbone.tokenizer, texts, self.config.settings.max_tokens)


def _word_of_each_token(text: str, subwords: Subwords) -> dict[int, Span]:
    """A token that straddles two words goes to the first, so that nothing is counted twice."""
    return {position: word for word in reversed(split_words(text)) for position in subwords.positions(word)}
