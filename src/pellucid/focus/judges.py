"""Scores of generated text. ROUGE and BERTScore come from their standard packages."""

import tempfile
from collections.abc import Sequence
from contextlib import chdir
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy
from transformers import AutoTokenizer

from pellucid.errors import InputError
from pellucid.focus.baselines import overlap_scores
from pellucid.focus.examples import FocusExample
from pellucid.focus.likelihood import IGNORED
from pellucid.focus.measures import top_1_hit
from pellucid.models.backbones import Backbone
from pellucid.models.batching import map_by_length, pad
from pellucid.models.devices import device_of
from pellucid.text.words import lower_case_words


def rouge_scores(outputs: Sequence[str], targets: Sequence[str]) -> list[dict[str, float]]:
    """The F1 of ROUGE-1, 2 and L, with stemming."""
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    return [{name: score.fmeasure for name, score in scores.items()} for scores in map(scorer.score, targets, outputs)]


def bert_scores(judge: Backbone, layer: int, outputs: Sequence[str], targets: Sequence[str]) -> list[float]:
    """Compute each output's BERTScore F1, without idf weights or rescaling. An empty output scores 0."""
    from bert_score import score

    if layer > (layers := judge.model.config.num_hidden_layers):
        raise InputError(f"BERTScore's layer is {layer}, but {judge.origin} has {layers}.")
    written = [n for n, output in enumerate(outputs) if output.strip()]
    scores = np.zeros(len(outputs))
    if written:
        # bert_score loads models by name, and takes any path with "t5" in it for a T5.
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            judge.save(Path("judge"))
            # The metric reads a first word as if a space came before it. Transformers ignores the package's request.
            options = {"add_prefix_space": True, "model_max_length": judge.conventions.window()}
            AutoTokenizer.from_pretrained("judge", **options).save_pretrained("judge")
            pairs = ([texts[n] for n in written] for texts in (outputs, targets))
            scoring = {"num_layers": layer, "batch_size": 16, "nthreads": 0, "device": device_of(judge.model)}
            scores[written] = score(*pairs, model_type="judge", **scoring)[2].numpy()
    return [float(f1) for f1 in scores]


def fluency_surprisals(judge: Backbone, texts: Sequence[str]) -> NDArray[np.float64]:
    """Rows for `perplexity` from a language model that sees no source. Each text's end counts as a token."""
    end, device = judge.tokenizer.eos_token_id, device_of(judge.model)

    def score(batch: list[list[int]]) -> list[tuple[float, int]]:
        ids, mask = pad(batch, end, device)
        logits = judge.model(input_ids=ids, attention_mask=mask).logits[:, :-1]
        totals = cross_entropy(logits.transpose(1, 2), ids.masked_fill(~mask, IGNORED)[:, 1:], reduction="none").sum(1)
        return [(total, len(row) - 1) for total, row in zip(totals.tolist(), batch, strict=True)]

    rows = [[end, *judge.tokenizer.encode(text, add_special_tokens=False), end] for text in texts]
    return np.array(map_by_length(score, rows, len, "judging", batch_tokens=512), dtype=np.float64)


def adherence(example: FocusExample, output: str) -> float:
    """Whether the sentence that shares most words with `output` is highlighted. One that shares none scores 0."""
    overlaps = overlap_scores(example, output)
    return top_1_hit(overlaps, example) if overlaps.any() else 0


def repetition(text: str) -> float:
    """The share of a text's pairs of neighbouring words that came earlier in it too."""
    pairs = list(pairwise(lower_case_words(text)))
    return 1 - len(set(pairs)) / len(pairs) if pairs else 0
