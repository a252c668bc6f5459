"""Score a unigram model over the generator's own tokens, so that the perplexities compare."""

from pathlib import Path

from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.baselines import unigram_surprisals
from pellucid.focus.examples import FocusExample
from pellucid.focus.settings import FocusSettings
from pellucid.focus.tokens import read_target
from pellucid.models.backbones import load_encoder_decoder
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.predictions import Prediction, Predictions


def run(*, train: Path, held_out: Path, backbone: str, model: FocusSettings, predictions: Path) -> Outcome:
    loaded = load_encoder_decoder(backbone)
    known, scored = (
        [read_target(loaded, example, model).ids for example in read_jsonl(path, FocusExample)]
        for path in (train, held_out)
    )
    values = unigram_surprisals(known, scored, len(loaded.tokenizer)).tolist()
    rows = [Prediction(item, measures={"perplexity": terms}) for item, terms in enumerate(values)]
    write_jsonl(predictions, [Predictions("unigram", rows)])
    return Outcome(models={"backbone": loaded.origin})
