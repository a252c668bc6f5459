"""Outputs, by greedy or beam search."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from pellucid.focus.examples import FocusExample
from pellucid.focus.likelihood import encoded
from pellucid.focus.memory import Sizes, map_within_budget
from pellucid.focus.settings import FocusSettings
from pellucid.focus.steering import UNSTEERED, Steerer
from pellucid.focus.tokens import Tokenised, tokenise
from pellucid.models.backbones import Backbone


def generate(
    backbone: Backbone, examples: Sequence[FocusExample], steerer: Steerer, settings: FocusSettings, memory_mb: float
) -> list[str]:
    """The examples' own targets play no part, so those with one source and the same highlights share a search."""
    model, sizes = backbone.model, Sizes.of(backbone.model)
    beams = settings.beams or model.generation_config.num_beams or 1
    search = deepcopy(model.generation_config)
    # The decoder's first token counts towards `max_length`. Given `max_new_tokens` too, transformers would warn.
    length = backbone.window(settings.max_target_tokens + 1, "decoder")
    search.max_length, search.max_new_tokens, search.num_beams, search.do_sample = length, None, beams, False
    search.min_length = min(search.min_length or 0, length)

    def write(batch: list[Tokenised]) -> list[str]:
        with encoded(backbone, batch, steerer) as source:
            ids = model.generate(**source, generation_config=search)
        return [text.strip() for text in backbone.tokenizer.batch_decode(ids, skip_special_tokens=True)]

    def cost(source: int, _: int) -> int:
        return sizes.search_bytes(source, settings.max_target_tokens, beams)

    items = [replace(item, target=()) for item in tokenise(backbone, examples, settings)]
    if steerer is UNSTEERED:
        items = [replace(item, highlighted=(False,) * len(item.source)) for item in items]
    distinct = list(dict.fromkeys(items))
    written = dict(zip(distinct, map_within_budget(write, distinct, cost, memory_mb, "generating"), strict=True))
    return [written[item] for item in items]
