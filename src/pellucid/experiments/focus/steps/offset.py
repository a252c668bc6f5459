"""Choose the attention offset by its perplexity on the dev set."""

import logging
from pathlib import Path

from pellucid.experiments.focus.steps.loading import load_generator
from pellucid.files import read_jsonl, write_json
from pellucid.focus.examples import FocusExample
from pellucid.focus.train import tune_offset
from pellucid.pipeline.outcome import Outcome

logger = logging.getLogger(__name__)


def run(*, base: Path, dev: Path, attention_offsets: list[float], memory_mb: float, offset: Path) -> Outcome:
    generator = load_generator(base, memory_mb)
    tried = tune_offset(generator, read_jsonl(dev, FocusExample), attention_offsets)
    best = generator.attention_offset
    write_json(offset, best)
    if len(tried) > 2 and best in (min(tried), max(tried)):
        logger.warning("The best offset, %g, is at the end of focus.attention_offsets. Add values past it.", best)
    notes = {f"dev_perplexity_at_{size:g}": round(value, 3) for size, value in tried.items()}
    return Outcome(notes={"offset": best} | notes)
