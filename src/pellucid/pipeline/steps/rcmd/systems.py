"""The rows of RCMD's table. Each is one encoder under one way of scoring or aligning."""

from dataclasses import dataclass
from typing import Self, get_args

from pellucid.rcmd.settings import Method

BASELINE = "word_overlap"
ALIGNER = "aligner"
WAYS = (*get_args(Method), ALIGNER)
"""Of linking chunks: the paper's rule under each plan, and Pellucid's own."""

POT_PLANS: tuple[Method, ...] = ("exact", "sinkhorn", "unbalanced")

OWN_METHODS: dict[str, tuple[Method, ...]] = {
    "pretrained": ("mean_pooling", "rcmd"),
    "simcse_avg": ("mean_pooling",),
    "clrcmd": ("rcmd",),
}
"""Each way of training, and the plans that it is scored under on every data set."""


@dataclass(frozen=True)
class Encoder:
    backbone: str
    """One of `other_backbones`, or empty for the main one."""
    training: str

    @classmethod
    def named(cls, name: str) -> Self:
        training = next(own for own in OWN_METHODS if name.endswith(own))
        return cls(name.removesuffix(training).removesuffix("_"), training)

    @property
    def name(self) -> str:
        return self.sibling(self.training)

    @property
    def trained(self) -> bool:
        return self.training != "pretrained"

    def sibling(self, system: str) -> str:
        """The same backbone's row or encoder of this kind."""
        return f"{self.backbone}_{system}" if self.backbone else system

    def methods(self, *, every_plan: bool) -> tuple[Method, ...]:
        """An encoder that was trained for mean pooling has no rows for POT's plans."""
        own = OWN_METHODS[self.training]
        return own + POT_PLANS if every_plan and "rcmd" in own else own

    def system(self, way: str) -> str:
        """The row for a method or an aligner: `rcmd`, `aligner`, `clrcmd`, `clrcmd_exact`, `distilbert_clrcmd`."""
        if not self.trained:
            return self.sibling(way)
        return self.name if way in OWN_METHODS[self.training] else f"{self.name}_{way}"

    def rivals(self) -> list[str]:
        """The encoders whose rows this one's are paired with."""
        return [self.sibling(kind) for kind in list(OWN_METHODS)[: list(OWN_METHODS).index(self.training)]]


def rivals_of(encoder: str, system: str, reference: str) -> dict[str, str]:
    """The rows to subtract, by their plain names.

    All lose the backbone's `reference`. CLRCMD also loses SimCSE-avg, and a trained aligner the untrained one.
    """
    if encoder == BASELINE:
        return {}
    own = Encoder.named(encoder)
    kinds = [reference, *{own.sibling("clrcmd"): ["simcse_avg"], own.system(ALIGNER): [ALIGNER]}.get(system, [])]
    return {kind: own.sibling(kind) for kind in kinds if own.sibling(kind) != system}
