"""A training step of the AoA reader, against the same network with `nn.GRU` on packed sequences."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from benchmarks.inputs import questions
from benchmarks.timing import OURS, Figure, agreement, beside_ours, race
from pellucid.aoa.reader import Reader, mentions
from pellucid.aoa.recurrent import BidirectionalGRU
from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.vocabulary import Vocabulary, count_spellings
from pellucid.corpora.cloze import Question
from pellucid.models.devices import device_of, set_seed

SIZES = {"cpu sizes": (128, 96, 16), "paper sizes": (384, 256, 32)}
"""The sizes of the embeddings, the GRUs and the batch."""


class PackedGRU(nn.Module):
    def __init__(self, original: BidirectionalGRU) -> None:
        super().__init__()
        ahead, back = original.left_to_right, original.right_to_left
        self.gru = nn.GRU(ahead.input_size, ahead.hidden_size, batch_first=True, bidirectional=True)
        self.gru.load_state_dict(
            ahead.state_dict() | {f"{key}_reverse": tensor for key, tensor in back.state_dict().items()}
        )
        self.to(device_of(original))

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        packed = pack_padded_sequence(inputs, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.gru(packed)[0], batch_first=True)[0]


def run() -> Iterator[Figure]:
    """The batch is a random draw, of mixed lengths. Training sorts by length, and so pads less."""
    asked = questions(1000)
    for work, (embedding, hidden, batch_size) in SIZES.items():
        set_seed(0)
        settings = ReaderSettings(embedding_size=embedding, hidden_size=hidden, dropout=0)
        ours = Reader(Vocabulary.build(count_spellings(asked), 1, settings.unknown_slots), settings)
        packed = deepcopy(ours)
        for name in ("document_encoder", "query_encoder"):
            setattr(packed.model, name, PackedGRU(getattr(ours.model, name)))
        batch = asked[:: len(asked) // batch_size][:batch_size]
        timed = race({OURS: partial(_step, ours, batch), "packed_gru": partial(_step, packed, batch)})
        expected = timed["packed_gru"].output
        yield agreement(work, "packed_gru", float((timed[OURS].output - expected).norm() / expected.norm()), 1e-3)
        yield from beside_ours(work, timed)


def _step(reader: Reader, batch: Sequence[Question]) -> Tensor:
    """Returns the embeddings' gradient. The learning rate is zero, so that every round does the same work."""
    optimizer = torch.optim.AdamW(reader.model.train().parameters(), lr=0, fused=True)
    optimizer.zero_grad()
    likelihoods = [
        votes.sum(1)[0, torch.from_numpy(mentions(question.document(), [question.answer])[0])].sum()
        for question, votes in zip(batch, reader.attend([[asked] for asked in batch]), strict=True)
    ]
    (-torch.stack(likelihoods).log().mean()).backward()
    optimizer.step()
    return reader.model.embedding.weight.grad.clone()
