"""The chart parser's network and decoder (after Stern et al. 2017 and Gaddy et al. 2018)."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from pellucid.parsing.settings import ChartSettings


class ChartModel(nn.Module):
    """A two-layer BiLSTM over frozen word vectors, with a tagger and a span classifier on top."""

    def __init__(self, input_size: int, tags: int, categories: int, settings: ChartSettings) -> None:
        super().__init__()
        size = settings.hidden_size
        self.dropout = nn.Dropout(settings.dropout)
        self.project = nn.Linear(input_size, size)
        self.lstm = nn.LSTM(size, size, 2, batch_first=True, bidirectional=True, dropout=settings.dropout)
        self.tagger = nn.Linear(3 * size, tags)
        self.span_start = nn.Linear(2 * size, size)
        self.span_end = nn.Linear(2 * size, size, bias=False)
        # Class 0 says that the span is no constituent.
        self.span_classifier = nn.Sequential(nn.LayerNorm(size), nn.ReLU(), nn.Linear(size, categories + 1))

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """From vectors [batch, word + 2, input], which include both ends' special tokens.

        Returns tag logits [batch, word, tag] and the states between words [batch, word + 1, 2 * hidden].
        """
        words = self.project(self.dropout(vectors))
        if lengths.min() == lengths.max():  # Without packing, the LSTM has a much faster kernel
            states = self.dropout(self.lstm(self.dropout(words))[0])
        else:
            packed = pack_padded_sequence(self.dropout(words), lengths, batch_first=True, enforce_sorted=False)
            states = self.dropout(pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0])
        forward, backward = states.chunk(2, dim=2)
        boundaries = torch.cat([forward[:, :-1], backward[:, 1:]], dim=2)
        return self.tagger(torch.cat([states, words], dim=2)[:, 1:-1]), boundaries

    def span_logits(self, boundaries: Tensor) -> Tensor:
        """Logits [batch, span, category + 1] of every span, in the order of `all_spans`."""
        starts, ends = all_spans(boundaries.shape[1] - 1).to(boundaries.device)
        spans = self.span_start(boundaries).index_select(1, starts)
        logits: Tensor = self.span_classifier(spans + self.span_end(boundaries).index_select(1, ends))
        return logits


def all_spans(words: int) -> Tensor:
    """Starts and ends [2, span], ordered by end, so that a shorter sentence's spans come first."""
    return torch.tril_indices(words + 1, words + 1, offset=-1).flip(0)


def best_trees(gains: NDArray[np.float32]) -> list[list[tuple[int, int]]]:
    """CKY: each sentence's binary tree with the highest total of `gains[sentence, start, end]`, as its spans."""
    words = gains.shape[1] - 1
    best = gains.astype(np.float64)
    splits = np.zeros(gains.shape, dtype=np.int64)
    for width in range(2, words + 1):
        starts = np.arange(words - width + 1)
        middles = starts[:, None] + np.arange(1, width)  # [start, middle]
        inside = best[:, starts[:, None], middles] + best[:, middles, starts[:, None] + width]
        splits[:, starts, starts + width] = starts + 1 + inside.argmax(axis=2)
        best[:, starts, starts + width] += inside.max(axis=2)
    return list(map(_spans_of, splits))


def _spans_of(split: NDArray[np.int64]) -> list[tuple[int, int]]:
    """Parents first, from where each span [start, end] is best split."""
    spans, pending = [], [(0, len(split) - 1)]
    while pending:
        start, end = pending.pop()
        spans.append((start, end))
        if end - start > 1:
            middle = int(split[start, end])
            pending += [(middle, end), (start, middle)]
    return spans
