"""ContextCite's method (Cohen-Wang et al. 2024), with its package's default settings, as a rival to set ours beside."""

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import Lasso
from sklearn.preprocessing import StandardScaler
from torch import Tensor

from pellucid.focus.chat.prompts import build_prompt, without
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.models.devices import device_of

ABLATIONS = 64
LASSO_ALPHA = 0.01


@torch.no_grad()
def plain_pass(generator: Generator, example: FocusExample) -> Tensor:
    """The log probability of each token of the target, from one pass of the model as it comes."""
    model, prompt = generator.backbone.model, build_prompt(generator.backbone, example, generator.settings)
    answer = prompt.answer.ids
    ids = torch.tensor([[*prompt.source.ids, *prompt.question, *answer]], device=device_of(model))
    logits = model(input_ids=ids, use_cache=False, logits_to_keep=len(answer) + 1).logits[0, -len(answer) - 1 : -1]
    tokens: Tensor = logits.cpu().double().log_softmax(1)[range(len(answer)), answer]
    return tokens


def context_cite(generator: Generator, example: FocusExample, seed: int) -> NDArray[np.float64]:
    """Each sentence's weight in a Lasso, which predicts the target's log odds from random halves of the source."""
    kept, odds = np.random.default_rng(seed).random((ABLATIONS, len(example.sentences))) < 0.5, []
    for row in kept:
        tokens = plain_pass(generator, without(example, [example.sentences[n] for n in np.flatnonzero(~row)]))
        odds.append(float(tokens.sum() - (-tokens.sum().expm1()).log()) / len(tokens))
    scaler = StandardScaler().fit(kept)
    weights: NDArray[np.float64] = Lasso(LASSO_ALPHA).fit(scaler.transform(kept), odds).coef_ / scaler.scale_
    return weights
