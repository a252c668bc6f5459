"""What params.yaml may hold, once its values are chosen for one preset. That file explains each key."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.errors import InputError
from pellucid.parsing.settings import ChartSettings, ParserSettings
from pellucid.pipeline.own_data import OwnData
from pellucid.pipeline.schema.aoa import AoAParams
from pellucid.pipeline.schema.fields import ModelName, Seed
from pellucid.pipeline.schema.focus import FocusParams
from pellucid.pipeline.schema.rcmd import RCMDParams
from pellucid.pipeline.schema.selfexplain import SelfExplainParams
from pellucid.training.settings import Count, Settings, TrainingSettings

Preset = Literal["sample", "cpu", "paper"]


class ChartParserParams(Settings):
    backbone: ModelName
    model: ChartSettings
    training: TrainingSettings


class Params(Settings):
    preset: Preset
    seed: Seed
    data_seed: Seed
    resamples: Annotated[int, Field(ge=100)]
    threads: Count | None
    devices: Count
    shards: Count
    parser: ParserSettings
    selfexplain: SelfExplainParams
    rcmd: RCMDParams
    focus: FocusParams
    aoa: AoAParams
    chart_parser: ChartParserParams

    def own_data(self) -> dict[str, OwnData]:
        """Of all four papers."""
        found: dict[str, OwnData] = {}
        for group in (self.selfexplain, self.rcmd, self.focus, self.aoa):
            if twice := sorted(found.keys() & group.own_data.keys()):
                raise InputError(f"params.yaml: two papers have own_data named {twice[0]}. Rename one.")
            found |= group.own_data
        return found
