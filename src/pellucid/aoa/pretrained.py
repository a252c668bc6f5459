"""A feature that the paper lacks: a pretrained masked language model's score of the filled-in query."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

import torch
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from pellucid.aoa.settings import PretrainedSettings
from pellucid.corpora.cloze import BLANK, Question
from pellucid.errors import InputError
from pellucid.models.backbones import load_masked_language_model
from pellucid.models.batching import map_by_length, pad
from pellucid.models.devices import device_of, precision_for
from pellucid.text.results import Precision
from pellucid.text.words import plain_form, plain_text

SPARE_NAMES = ["Sam", "Alex", "Robin", "Morgan", "Jordan", "Casey", "Lee", "Pat", "Kim", "Taylor"]
SPARE_NOUNS = ["creature", "object", "fellow", "item", "figure", "article", "beast", "device", "piece", "matter"]


@dataclass(frozen=True)
class _Masked:
    ids: list[int]
    blank: int
    candidates: list[int]
    """The id of the token that stands for each candidate."""


class PretrainedModel:
    """Scores all of a question's candidates in one pass.

    Sentences that differ in one token have probabilities in the same ratio as that token's, given the rest. So that
    this holds for every candidate, one of several tokens gets a stand-in of one, in the document too.
    """

    def __init__(self, settings: PretrainedSettings, precision: Precision = "exact") -> None:
        self.backbone = load_masked_language_model(settings.backbone).at(precision)
        tokenizer = self.backbone.tokenizer
        if None in (tokenizer.mask_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id):
            raise InputError(f"{settings.backbone} has no mask token. Name a masked language model, such as BERT.")
        self.window = self.backbone.window(settings.max_tokens)
        self._autocast = precision_for(self.backbone.model, mixed=settings.mixed_precision)
        self.precision: Precision = self.backbone.precision if self._autocast is nullcontext else "fast"

    def log_probabilities(self, questions: Sequence[Question]) -> list[list[float]]:
        """For each question, return the log probability of each candidate in its blank."""
        return map_by_length(self._score, list(map(self._masked, questions)), lambda masked: len(masked.ids), "filling")

    def _masked(self, question: Question) -> _Masked:
        tokenizer, place = self.backbone.tokenizer, question.query.index(BLANK)
        stand_ins = self._stand_ins(question)
        before = [stand_ins.get(word, word) for word in [*question.words(), *question.query[:place]]]
        after = [stand_ins.get(word, word) for word in question.query[place + 1 :]]
        room = self.window - 3
        right = self._encode(plain_text(["x", *after])[1:])[: room // 2]  # With the space, if any, after a word
        left = self._encode(plain_text(before))[len(right) - room :]
        ids = [tokenizer.cls_token_id, *left, tokenizer.mask_token_id, *right, tokenizer.sep_token_id]
        return _Masked(ids, len(left) + 1, [self._tokens(stand_ins[word])[0] for word in question.candidates])

    def _stand_ins(self, question: Question) -> dict[str, str]:
        """Choose a one-token word for each candidate: itself, its beginning, or a spare word that the text lacks."""
        taken = {word.lower() for word in [*question.words(), *question.query, *question.candidates]}
        taken |= ENGLISH_STOP_WORDS
        stand_ins = {}
        for word in sorted(question.candidates):  # Their order is chance, and must not matter
            stand_ins[word], tokens = word, self._tokens(word)
            if len(tokens) > 1 or tokens == [self.backbone.tokenizer.unk_token_id]:
                spares = SPARE_NAMES if word[:1].isupper() else SPARE_NOUNS
                choices = [self.backbone.tokenizer.decode(tokens[0]).strip(), *spares]
                free = (choice for choice in choices if choice.isalpha() and choice.lower() not in taken)
                stand_ins[word] = next((choice for choice in free if len(self._tokens(choice)) == 1), word)
                taken.add(stand_ins[word].lower())
        return stand_ins

    def _tokens(self, word: str) -> list[int]:
        """Return the ids of the tokens that the word is split into when it follows a space."""
        return self._encode(f" {plain_form(word)}") or [self.backbone.tokenizer.unk_token_id]

    def _encode(self, text: str) -> list[int]:
        tokenizer = self.backbone.tokenizer
        ids: list[int] = tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return ids

    def _score(self, batch: list[_Masked]) -> list[list[float]]:
        model = self.backbone.model
        ids, mask = pad([masked.ids for masked in batch], self.backbone.tokenizer.pad_token_id, device_of(model))
        blanks = (torch.arange(len(batch)), torch.tensor([masked.blank for masked in batch]))
        # The layer that scores the vocabulary is a fifth of the work, and only the blank needs it.
        at_blanks = model.get_output_embeddings().register_forward_pre_hook(lambda _, inputs: (inputs[0][blanks],))
        with at_blanks, self._autocast():
            logits = model(input_ids=ids, attention_mask=mask.long()).logits
        return [
            row[masked.candidates].tolist() for row, masked in zip(logits.float().log_softmax(1), batch, strict=True)
        ]
