import pytest
import torch

from pellucid.selfexplain import index
from pellucid.selfexplain.concepts import Concept, ConceptStore, StoreConfig
from pellucid.selfexplain.index import ApproximateIndex, ExactIndex, index_for
from pellucid.selfexplain.settings import ConceptSettings


def like_an_encoders(count, size):
    """Vectors of many lengths that share a large part."""
    torch.manual_seed(0)
    return (torch.randn(count, size) + 3 * torch.randn(size)) * (0.5 + torch.rand(count, 1))


@pytest.mark.parametrize("size", [32, 30, 15])
def test_the_approximate_index_finds_most_of_the_exact_neighbours_and_keeps_their_order(size):
    queries, vectors = like_an_encoders(3050, size).split([50, 3000])
    exact, approximate = (kind(vectors).nearest(queries, 5) for kind in (ExactIndex, ApproximateIndex))
    found = [
        [neighbour for neighbour in true if neighbour in row] for true, row in zip(exact, approximate, strict=True)
    ]
    assert all(row[: len(shared)] == shared for shared, row in zip(found, approximate, strict=True))
    assert sum(map(len, found)) / 250 >= 0.85  # A blind shortlist would find 0.07


def test_only_a_large_store_is_approximate(monkeypatch):
    monkeypatch.setattr(index, "APPROXIMATE_FROM", 300)
    vectors = like_an_encoders(300, 8)
    assert (type(index_for(vectors[1:])), type(index_for(vectors))) == (ExactIndex, ApproximateIndex)


def test_a_large_store_skips_exclusions_and_answers_alike_after_saving(monkeypatch, tmp_path):
    monkeypatch.setattr(index, "APPROXIMATE_FROM", 300)
    vectors, config = like_an_encoders(1000, 16), StoreConfig(settings=ConceptSettings(), max_tokens=96)
    store = ConceptStore([Concept(str(n), "", "", 0) for n in range(1000)], vectors, config)
    store.save(tmp_path / "store")
    found = store.search(vectors[:20], 6, [()] * 20)
    assert [row[0] for row in found] == list(range(20))
    others = ConceptStore.load(tmp_path / "store").search(vectors[:20], 5, [[n] for n in range(20)])
    assert others == [row[1:] for row in found]
    assert sorted(store.search(vectors[:1], 1000, [()])[0]) == list(range(1000))
