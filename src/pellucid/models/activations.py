"""GELU in one operation. Transformers spells out that of T5 and GPT-2 in eight, which take over twice as long."""

from torch import nn
from transformers.activations import NewGELUActivation


def fuse_gelu(model: nn.Module) -> None:
    """In place. The function is the same, to within rounding, and has no weights."""
    for name, module in list(model.named_modules(remove_duplicate=False)):
        if type(module) is NewGELUActivation:
            model.set_submodule(name, nn.GELU(approximate="tanh"))
