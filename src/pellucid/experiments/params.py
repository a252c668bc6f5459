"""All of params.yaml: what the papers share, and each one's group."""

from pellucid.experiments.aoa.params import AoAParams
from pellucid.experiments.chart_parser.params import ChartParserParams
from pellucid.experiments.focus.params import FocusParams
from pellucid.experiments.rcmd.params import RCMDParams
from pellucid.experiments.selfexplain.params import SelfExplainParams
from pellucid.pipeline.schema import ProjectParams


class Params(ProjectParams):
    selfexplain: SelfExplainParams
    rcmd: RCMDParams
    focus: FocusParams
    aoa: AoAParams
    chart_parser: ChartParserParams
