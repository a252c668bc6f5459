import pytest
import torch
from torch.nn.functional import cosine_similarity

from pellucid.errors import InputError
from pellucid.selfexplain.concepts import Concept, ConceptStore
from pellucid.selfexplain.settings import ConceptSettings
from pellucid.text.words import is_punctuation, split_words
from pellucid.training.backbones import load_encoder


def test_faiss_agrees_with_brute_force_and_skips_excluded_concepts():
    torch.manual_seed(0)
    vectors, queries = torch.randn(200, 8) * torch.rand(200, 1), torch.randn(3, 8)
    store = ConceptStore([Concept(str(n), "", "") for n in range(200)], vectors, ConceptSettings())
    nearest = cosine_similarity(queries[:, None], vectors[None], dim=2).argsort(1, descending=True)
    assert torch.equal(store.search(queries, 5, [()] * 3), nearest[:, :5])
    assert torch.equal(store.search(queries, 5, nearest[:, :2].tolist()), nearest[:, 2:7])
    with pytest.raises(InputError, match="holds 200"):
        store.search(queries, 201, [()] * 3)


def test_concepts_are_distinct_short_phrases_of_their_sentences(examples, tiny_encoder):
    concepts = ConceptStore.build(examples, load_encoder(tiny_encoder), ConceptSettings(max_words=3)).concepts
    labels = {example.parse.text: example.label for example in examples}
    assert len({concept.text.lower() for concept in concepts}) == len(concepts) > len(examples)
    assert all(concept.text in concept.source and concept.label == labels[concept.source] for concept in concepts)
    assert max(sum(not is_punctuation(word.text) for word in split_words(c.text)) for c in concepts) == 3


@pytest.mark.parametrize("vectors", ["input", "output"])
def test_a_vector_is_the_mean_of_the_phrases_tokens(examples, tiny_encoder, vectors):
    backbone = load_encoder(tiny_encoder)
    store = ConceptStore.build(examples, backbone, ConceptSettings(vectors=vectors))
    ids = backbone.tokenizer(store.concepts[0].text, return_tensors="pt")["input_ids"].to(backbone.model.device)
    tokens = backbone.model.get_input_embeddings()(ids) if vectors == "input" else backbone.model(ids)[0]
    torch.testing.assert_close(store.vectors[0], tokens[0, 1:-1].mean(0).cpu())
