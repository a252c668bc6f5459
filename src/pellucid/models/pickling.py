"""What a model of transformers needs, to be pickled and to work in another process."""

from copy import deepcopy

import torch
from torch import nn
from transformers import PreTrainedModel


def remove_recording_hooks(model: nn.Module) -> None:
    """Transformers records hidden states and attention by closures, which cannot be pickled. It adds them anew."""
    for module in model.modules():
        for key, hook in list(module._forward_hooks.items()):
            if getattr(hook, "__module__", "") == "transformers.utils.output_capturing":
                del module._forward_hooks[key]
        vars(module).pop("_output_capturing_hooks_installed", None)


def register_classes(model: nn.Module) -> None:
    """A class returns no hidden states in a process where it was never constructed, and unpickling does not count."""
    with torch.device("meta"):
        for module in model.modules():
            if isinstance(module, PreTrainedModel):
                type(module)(deepcopy(module.config))
