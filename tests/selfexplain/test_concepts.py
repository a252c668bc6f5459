import pytest
import torch
from torch.nn.functional import cosine_similarity

from pellucid.errors import InputError
from pellucid.models.backbones import load_encoder
from pellucid.resuming import resumable
from pellucid.selfexplain.concept_checks import (
    commonest_first_concept_share,
    concept_agreement,
    distinct_concepts_per_input,
)
from pellucid.selfexplain.concepts import Concept, ConceptStore, StoreConfig
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.results import RetrievedConcept
from pellucid.selfexplain.settings import ConceptSettings
from pellucid.text.words import is_punctuation, split_words

CONFIG = StoreConfig(settings=ConceptSettings(), max_tokens=96)


def test_faiss_agrees_with_brute_force_and_skips_excluded_concepts():
    torch.manual_seed(0)
    vectors, queries = torch.randn(200, 8) * torch.rand(200, 1), torch.randn(3, 8)
    store = ConceptStore([Concept(str(n), "", "", 0) for n in range(200)], vectors, CONFIG)
    nearest = cosine_similarity(queries[:, None], vectors[None], dim=2).argsort(1, descending=True)
    assert store.search(queries, 5, [()] * 3) == nearest[:, :5].tolist()
    assert store.search(queries, 5, nearest[:, :2].tolist()) == nearest[:, 2:7].tolist()
    with pytest.raises(InputError, match="holds 200"):
        store.search(queries, 201, [()] * 3)


def test_one_sentence_need_not_fill_the_list():
    concepts = [Concept(str(n), "", source, 0) for n, source in enumerate("aaaabbbbcd")]
    store = ConceptStore(concepts, torch.tensor([[1.0, n] for n in range(10)]), CONFIG)
    query = torch.tensor([[1.0, 0.0]])
    assert store.search(query, 3, [[0]], one_per_source=True) == [[1, 4, 8]]
    assert store.search(query, 6, [[]], one_per_source=True) == [[0, 4, 8, 9]]


def test_concepts_are_distinct_short_phrases_of_their_sentences(examples, tiny_encoder):
    concepts = ConceptStore.build(examples, load_encoder(tiny_encoder), ConceptSettings(max_words=3), 96).concepts
    labels = {example.parse.text: example.label for example in examples}
    assert len({concept.text.lower() for concept in concepts}) == len(concepts) > len(examples)
    assert all(c.source.startswith(c.text, c.start) and c.label == labels[c.source] for c in concepts)
    assert max(sum(not is_punctuation(word.text) for word in split_words(c.text)) for c in concepts) == 3


def test_a_phrase_past_the_window_is_no_concept(examples, tiny_encoder):
    store = ConceptStore.build(examples, load_encoder(tiny_encoder), ConceptSettings(), 4)
    assert all(len(split_words(concept.source[: concept.start])) < 2 for concept in store.concepts)
    assert store.vectors.norm(dim=1).min() > 0


@pytest.mark.parametrize("vectors", ["context", "alone", "input"])
def test_a_vector_is_the_mean_of_the_phrases_tokens(examples, tiny_encoder, vectors):
    backbone = load_encoder(tiny_encoder)
    store = ConceptStore.build(examples, backbone, ConceptSettings(vectors=vectors), 96)
    for concept, vector in list(zip(store.concepts, store.vectors, strict=True))[::20]:
        text, start = (concept.source, concept.start) if vectors == "context" else (concept.text, 0)
        read = backbone.tokenizer(text, return_tensors="pt").to(backbone.model.device)
        ids = read["input_ids"]
        tokens = backbone.model.get_input_embeddings()(ids) if vectors == "input" else backbone.model(ids)[0]
        first, last = read.char_to_token(start), read.char_to_token(start + len(concept.text) - 1)
        torch.testing.assert_close(vector, tokens[0, first : last + 1].mean(0).cpu())


def test_a_shared_phrase_takes_its_commonest_label_whatever_the_order_of_the_file(chart_parser, tiny_encoder):
    rows = {"The film is good.": "a", "The film is dull.": "b", "The film is bad.": "b"}
    rows |= {"The cast is good.": "a", "The cast is bad.": "b"}
    parsed = list(map(ParsedExample, chart_parser.parse(list(rows)), rows.values()))
    forward, backward = (
        {c.text: c for c in ConceptStore.build(ordering, load_encoder(tiny_encoder), ConceptSettings(), 96).concepts}
        for ordering in (parsed, parsed[::-1])
    )
    assert forward == backward
    assert (forward["The film"].label, "The cast" in forward) == ("b", True)


def test_the_checks_on_concepts_by_hand():
    good, dull, bad = (RetrievedConcept(text, 1, label, "") for text, label in ["gp", "dn", "bn"])
    retrieved = [[good, dull], [good, bad], [bad, dull], [dull, good]]
    assert concept_agreement(retrieved, ["p", "n", "p", "n"]) == [0.5, 0.5, 0, 0.5]
    assert (distinct_concepts_per_input(retrieved), commonest_first_concept_share(retrieved)) == (3 / 4, 2 / 4)


def test_resumed_training_has_the_vectors_of_the_last_refresh(train, stop_after, tmp_path):
    with pytest.raises(KeyboardInterrupt), stop_after(7), resumable(tmp_path, lambda: "run"):
        train(epochs=3)
    with resumable(tmp_path, lambda: "run"):
        resumed = train(epochs=3)
    assert torch.equal(resumed.store.vectors, train(epochs=3).store.vectors)
