"""Classifying and explaining, from raw text, against the bare encoder, integrated gradients and SHAP."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import shap
import torch
from captum.attr import LayerIntegratedGradients
from torch import Tensor

from benchmarks.inputs import CLASSIFIER, reviews
from benchmarks.timing import FAST, OURS, Figure, Timed, agreement, beside_ours, race
from pellucid import SelfExplainClassifier
from pellucid.models.backbones import load_encoder
from pellucid.models.devices import device_of
from pellucid.selfexplain.plain import PlainClassifier

TEXTS, GRADIENT_TEXTS, SHAP_TEXTS = 1000, 100, 25


def run() -> Iterator[Figure]:
    classifier, texts, work = SelfExplainClassifier.load(CLASSIFIER), reviews(TEXTS), f"{TEXTS} SST sentences"
    fast = SelfExplainClassifier.load(CLASSIFIER, precision="fast")
    bare, fast_bare = _bare(classifier), _bare(fast)
    systems = {OURS: classifier.classify_many, "bare_encoder": bare.logits}
    systems |= {FAST: fast.classify_many, "bare_encoder_fast": fast_bare.logits}
    for system in systems.values():
        system(texts[:8])
    timed = race({name: partial(system, texts) for name, system in systems.items()})
    ours = np.array([[result.probabilities[label] for label in bare.labels] for result in timed[OURS].output])
    yield agreement(work, "bare_encoder", np.abs(ours - timed["bare_encoder"].output.softmax(1).numpy()).max(), 1e-4)

    for name, explain, count in [("captum", _integrated_gradients, GRADIENT_TEXTS), ("shap", _shap, SHAP_TEXTS)]:
        chosen = slice(None, None, TEXTS // count)
        explain(bare, texts[:1])
        timing = race({name: lambda explain=explain, chosen=chosen: explain(bare, texts[chosen])}, rounds=1)[name]
        yield agreement(work, name, np.abs(ours[chosen].max(1) - timing.output).max(), 1e-4)
        timed[name] = Timed(timing.seconds * TEXTS / count, timing.output)
    yield from beside_ours(work, timed)
    for metric, part in {
        "label": lambda result: result.label,
        "best_phrase": lambda result: result.phrases[0].text,
    }.items():
        same = [part(a) == part(b) for a, b in zip(timed[OURS].output, timed[FAST].output, strict=True) if a.phrases]
        yield Figure(work, FAST, f"percent_same_{metric}", 100 * np.mean(same))

    prose = " ".join(texts)
    kinds = {"prose": prose, "lines_of_one_letter": "a\n" * 500, "lines_of_one_word": "\n".join(prose.split())}
    timed = race({name: partial(classifier.classify, text[:1000]) for name, text in kinds.items()})
    yield from (Figure("1000 characters", name, "seconds", timing.seconds) for name, timing in timed.items())


def _bare(classifier: SelfExplainClassifier) -> PlainClassifier:
    """With a copy of the encoder, since without the deletion head it can use fused attention."""
    encoder = load_encoder(CLASSIFIER / "encoder").at(classifier.backbone.precision)
    bare = PlainClassifier(encoder, classifier.layers, classifier.config.labels, classifier.plain.max_tokens)
    bare.network.requires_grad_(False)
    return bare


def _integrated_gradients(bare: PlainClassifier, texts: Sequence[str]) -> list[float]:
    """Each text's 50 steps are one batch. Returns the probabilities that were explained."""
    encoder, explained = bare.backbone.model, []

    def probabilities(ids: Tensor) -> Tensor:
        return bare.layer.label_logits(encoder(input_ids=ids).last_hidden_state[:, 0]).softmax(1)

    method = LayerIntegratedGradients(probabilities, encoder.get_input_embeddings())
    for subwords in bare.tokenise(texts):
        ids = torch.tensor([subwords.ids], device=device_of(encoder))
        blank = ids.clone()
        blank[:, 1:-1] = bare.backbone.tokenizer.mask_token_id
        with torch.no_grad():
            probability, label = probabilities(ids).max(1)
        method.attribute(ids, blank, target=label, n_steps=50)
        explained.append(probability.item())
    return explained


def _shap(bare: PlainClassifier, texts: Sequence[str]) -> list[float]:
    """Run SHAP's default for text, the partition explainer. A text's values add up to its probabilities."""

    encoder, tokenizer = bare.backbone.model, bare.backbone.tokenizer

    def probabilities(batch: np.ndarray) -> np.ndarray:
        """SHAP writes out the mask token, which Pellucid's own tokenising would read as text."""
        read = tokenizer(list(map(str, batch)), padding=True, return_tensors="pt").to(device_of(encoder))
        return bare.layer.label_logits(encoder(**read).last_hidden_state[:, 0]).softmax(1).cpu().numpy()

    explanation = shap.Explainer(probabilities, tokenizer)(list(texts), silent=True)
    return [
        (base + values.sum(0)).max() for base, values in zip(explanation.base_values, explanation.values, strict=True)
    ]
