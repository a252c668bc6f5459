"""Score a unigram model over the generator's own tokens, so that the perplexities compare."""

from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.focus.baselines import unigram_surprisals
from pellucid.focus.examples import FocusExample, HeldOutExample
from pellucid.focus.measures import perplexity
from pellucid.focus.settings import FocusSettings
from pellucid.focus.tokens import read_target
from pellucid.models.backbones import load_encoder_decoder
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.steps.focus.subsets import Subsets


def run(
    *,
    dataset: str,
    split: str,
    train: Path,
    held_out: Path,
    backbone: str,
    model: FocusSettings,
    resamples: int,
    data_seed: int,
) -> Outcome:
    loaded, unseen = load_encoder_decoder(backbone), read_jsonl(held_out, HeldOutExample)
    known, scored = (
        [read_target(loaded, example, model).ids for example in examples]
        for examples in (read_jsonl(train, FocusExample), unseen)
    )
    values = unigram_surprisals(known, scored, len(loaded.tokenizer))
    subsets = Subsets(dataset, split, unseen, resamples, data_seed)
    scores = [
        subsets.scorer(name, rows).score("unigram", "perplexity", values[rows], perplexity)
        for name, rows in subsets.rows.items()
    ]
    return Outcome(scores, models={f"{dataset}_tokenizer": loaded.origin})
