"""Which tokens belong to each sentence of a source, and to each claim of its target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from pellucid.focus.examples import FocusExample
from pellucid.focus.settings import FocusSettings
from pellucid.focus.tokens import Tokenised, read_source, read_target, token_flags, tokenise
from pellucid.models.backbones import Backbone
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords


@dataclass(frozen=True)
class Parts(Tokenised):
    sentences: Tensor
    """Which tokens each sentence of the source holds [sentence, source token]."""
    claims: Tensor
    """Likewise for the whole target, and then for each of its sentences that is read [1 + claim, target token]."""


def read_claims(target: str, subwords: Subwords) -> list[Span]:
    """The target's sentences that lie wholly within the window."""
    return [claim for claim in split_sentences(target) if not any(map(claim.overlaps, subwords.unread))]


def split_into_parts(backbone: Backbone, examples: Sequence[FocusExample], settings: FocusSettings) -> list[Parts]:
    items, unmarked = [], [replace(example, highlights=[]) for example in examples]
    for example, item in zip(examples, tokenise(backbone, unmarked, settings), strict=True):
        source, target = read_source(backbone, example, settings), read_target(backbone, example, settings)
        sentences = [token_flags(source, [sentence]) for sentence in example.sentences]
        claims = [token_flags(target, [claim]) for claim in read_claims(example.target, target)]
        members = torch.tensor(sentences).reshape(len(sentences), len(source.ids)).float()
        whole_target = (True,) * len(target.ids)
        items.append(Parts(**vars(item), sentences=members, claims=torch.tensor([whole_target, *claims]).float()))
    return items
