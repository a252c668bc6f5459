"""Leave-one-out attribution, and the highlights that it gives (Ji et al. 2022, section 3.1)."""

from dataclasses import replace

from pellucid.focus.examples import FocusExample
from pellucid.focus.likelihood import Tokenised, target_log_probabilities, token_flags, tokenise
from pellucid.focus.settings import FocusSettings
from pellucid.text.spans import ScoredSpan
from pellucid.text.subwords import split_subwords
from pellucid.training.backbones import Backbone
from pellucid.training.batching import map_by_length


def leave_one_out(backbone: Backbone, example: FocusExample, settings: FocusSettings) -> list[ScoredSpan]:
    """log P(y | x) - log P(y | x with the sentence's tokens replaced by padding), best first.

    A sentence wholly past the window scores 0.
    """
    (whole,) = tokenise(backbone, [example], settings)
    (subwords,) = split_subwords(backbone.tokenizer, [example.source], settings.max_source_tokens)
    padding = backbone.tokenizer.pad_token_id
    read = [sentence for sentence in example.sentences if subwords.positions(sentence)]
    variants = [whole]
    for sentence in read:
        tokens = zip(whole.source, token_flags(subwords, [sentence]), strict=True)
        variants.append(replace(whole, source=[padding if inside else token for token, inside in tokens]))

    def score(batch: list[Tokenised]) -> list[float]:
        return target_log_probabilities(backbone, batch).sum(1).tolist()

    intact, *ablated = map_by_length(score, variants, len, "leave-one-out")
    drops = {sentence: intact - without for sentence, without in zip(read, ablated, strict=True)}
    scored = [sentence.scored(drops.get(sentence, 0.0)) for sentence in example.sentences]
    return sorted(scored, key=lambda sentence: -sentence.score)
