"""The scorer behind an encoder of the table."""

from pathlib import Path

from pellucid.models.backbones import load_encoder
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.settings import RCMDSettings, TransportSettings


def load_scorer(trained: list[Path], backbone: str, max_tokens: int, transport: TransportSettings) -> RCMDScorer:
    """`trained` holds a saved scorer, or nothing for the backbone as it comes, which gets no head."""
    if trained:
        scorer = RCMDScorer.load(trained[0])
    else:
        scorer = RCMDScorer(load_encoder(backbone), RCMDSettings(max_tokens=max_tokens))
    scorer.transport = transport
    return scorer
