"""Score a unigram model over the generator's own tokens, so that the perplexities compare."""

from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.focus.baselines import unigram_surprisals
from pellucid.focus.evaluate import perplexity
from pellucid.focus.examples import FocusExample, HeldOutExample
from pellucid.focus.likelihood import tokenise
from pellucid.focus.settings import FocusSettings
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer
from pellucid.training.backbones import load_encoder_decoder


def run(
    *,
    dataset: str,
    train: Path,
    test: Path,
    backbone: str,
    model: FocusSettings,
    resamples: int,
    data_seed: int,
) -> Outcome:
    loaded, unseen = load_encoder_decoder(backbone), read_jsonl(test, HeldOutExample)
    known, scored = (
        [item.target for item in tokenise(loaded, examples, model)]
        for examples in (read_jsonl(train, FocusExample), unseen)
    )
    rows = unigram_surprisals(known, scored, len(loaded.tokenizer))
    scorer = Scorer(dataset, resamples, data_seed, [example.context for example in unseen])
    return Outcome([scorer.score("unigram", "perplexity", rows, perplexity)], models={"tokenizer": loaded.origin})
