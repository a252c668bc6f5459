import numpy as np
import pytest
import torch

import pellucid
from pellucid.corpora.ists import AlignedPair, ChunkLink, split_chunks
from pellucid.rcmd.alignment import assign, block_means
from pellucid.rcmd.baselines import overlap_alignment, word_overlap
from pellucid.rcmd.chunks import alignment_f1, chunk_spans, mutual_best, overlaps
from pellucid.rcmd.settings import AlignmentSettings

CAT = AlignedPair(
    split_chunks("[ A cat ] [ sleeps ] [ here . ]"),
    split_chunks("[ A grey cat ] [ naps ] [ there ]"),
    [ChunkLink([0, 1], [0, 1, 2], 4), ChunkLink([2], [3], 2)],
)


def test_alignment_f1_by_hand():
    # The first link is six word pairs of weight 1/3. The full stop counts for nothing.
    assert overlaps(CAT, [(0, 0), (2, 2)]) == pytest.approx([2, 3, 2, 3])
    assert overlaps(CAT, [(0, 0), (1, 1)], lowest_score=3) == pytest.approx([2, 3, 2, 2])
    # With a second partner, "sleeps" has a fan-out of two in the system, and still one in the gold.
    assert overlaps(CAT, [(1, 1), (1, 2)]) == pytest.approx([0.5, 1, 1, 3])
    assert alignment_f1(np.array([[1, 1, 1, 3], [0, 1, 0, 1]])) == pytest.approx(100 / 3)
    assert alignment_f1(np.array([overlaps(CAT, [])])) == 0


def test_mutual_best_links_ties_and_nothing_at_zero():
    assert mutual_best(np.array([[3, 2, 0], [1, 1, 0], [0, 0, 0]])) == [(0, 0)]
    assert mutual_best(np.array([[1, 1], [0, 0]])) == [(0, 0), (0, 1)]


def test_word_overlap():
    assert (word_overlap("The cat sat.", "the dog sat"), word_overlap("...", "!")) == (0.5, 0)
    assert overlap_alignment(CAT) == [(0, 0)]


def test_a_chunk_pair_scores_the_mean_of_its_block(tiny_encoder):
    sides = [split_chunks("[ the film ] [ is ]"), split_chunks("[ good ] [ the plot ]")]
    ((a, b),) = pellucid.RCMDScorer.load(tiny_encoder).encoder.read_pairs([(sides[0].text, sides[1].text)])
    parts = torch.arange(25.0).view(5, 5)
    expected = [[parts[1:3, 1].mean(), parts[1:3, 2:4].mean()], [parts[3, 1], parts[3, 2:4].mean()]]
    assert block_means(parts, a, chunk_spans(sides[0]), b, chunk_spans(sides[1])) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(
    ("scores", "changes", "pairs"),
    [
        ([[0.9, 0.8], [0.85, 0.1]], {}, [(0, 1), (1, 0)]),  # The best sum, and not the best pair first
        ([[0.9, 0.1], [0.1, 0.39]], {}, [(0, 0)]),
        ([[0.9, 0.1], [0.1, 0.39]], {"threshold": 0.3}, [(0, 0), (1, 1)]),
        ([[0.9, 0.7, 0.5]], {}, [(0, 0), (0, 1)]),
        ([[0.9], [0.7], [0.5]], {}, [(0, 0), (1, 0)]),
        ([[0.9, 0.7, 0.5]], {"sharing_threshold": None}, [(0, 0)]),
        ([[0.9, 0.3]], {"sharing_threshold": 0.1}, [(0, 0)]),  # Sharing never passes under the threshold
        ([[]], {}, []),
    ],
)
def test_assignment(scores, changes, pairs):
    assert assign(np.array(scores), AlignmentSettings(**changes)) == pairs
