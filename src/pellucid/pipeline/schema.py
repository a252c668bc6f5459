"""What params.yaml holds for every paper, once its values are chosen for one preset. That file explains each key."""

from collections.abc import Mapping
from importlib import import_module
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, get_type_hints

from pydantic import Field, field_validator

from pellucid.errors import InputError
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.captions import Caption
from pellucid.pipeline.datasets import DataSet, OwnData
from pellucid.pipeline.declarations import Experiment
from pellucid.pipeline.fields import Seed
from pellucid.training.settings import Count, Settings

Preset = Literal["sample", "cpu", "paper"]


class SharedParams(Settings):
    preset: Preset
    seed: Seed
    extra_seeds: list[Seed] = Field(default_factory=list)
    data_seed: Seed
    resamples: Annotated[int, Field(ge=100)]
    devices: Count
    shards: Count
    parser: ParserSettings


class ExperimentParams(Settings):
    """A paper's group."""

    DATASETS: ClassVar[Mapping[str, DataSet]]
    """The built-in ones."""

    def used_datasets(self) -> list[str]:
        raise NotImplementedError

    def described_datasets(self) -> Mapping[str, OwnData]:
        return getattr(self, "own_data", {})


Group = TypeVar("Group", bound=ExperimentParams)


class Setup(Settings, Generic[Group]):
    """One paper's view of params.yaml. Its rules and its declarations both take their settings from here."""

    paper: str
    shared: SharedParams
    params: Group

    @property
    def folder(self) -> str:
        return f"results/{self.shared.preset}/{self.paper}"

    @property
    def seeds(self) -> list[int]:
        """Of each trained system that a claim rests on."""
        return list(dict.fromkeys([self.shared.seed, *self.shared.extra_seeds]))

    def settings(self, *keys: str, variant: Settings | None = None) -> dict[str, Any]:
        """The values of these keys of the paper's group, or else of the top level, by their full names.

        A `variant`, such as an ablation, has values of its own in place of the group's.
        """
        group = self.params.model_dump(mode="json", include={key.partition(".")[0] for key in keys})
        group |= variant.model_dump(mode="json") if variant else {}
        chosen = {}
        for key in keys:
            in_group = key.partition(".")[0] in group
            value: Any = group if in_group else self.shared.model_dump(mode="json")
            for name in key.split("."):
                value = value[name]
            chosen[f"{self.paper}.{key}" if in_group else key] = value
        return chosen

    def as_json(self) -> dict[str, Any]:
        """For a step that needs the declarations."""
        return self.model_dump(mode="json")

    def reader(self, dataset: str, for_own_data: str) -> str:
        """The step that reads a data set."""
        return for_own_data if dataset in self.params.described_datasets() else self.params.DATASETS[dataset].step

    def caption(self, dataset: str) -> Caption:
        if dataset in self.params.described_datasets():
            return Caption(dataset, "Your own data.")
        return Caption(self.params.DATASETS[dataset].title or dataset, self.params.DATASETS[dataset].about)

    def description(self, dataset: str) -> dict[str, Any]:
        """For a run's params, what params.yaml says of a user's own data set."""
        return self.settings(f"own_data.{dataset}") if dataset in self.params.described_datasets() else {}


class ProjectParams(SharedParams):
    """The whole file. A subclass adds each paper's group."""

    extra_seeds: dict[str, list[Seed]] = Field(default_factory=dict)  # type: ignore[assignment]
    """By paper. In the file, one list stands for all of them."""
    threads: Count | None

    @field_validator("extra_seeds", mode="before")
    @classmethod
    def _by_paper(cls, seeds: Any) -> Any:
        papers = [name for name in cls.model_fields if name not in ProjectParams.model_fields]
        if isinstance(seeds, list):
            return dict.fromkeys(papers, seeds)
        if not isinstance(seeds, dict) or not seeds.keys() <= set(papers):
            raise ValueError(f"it should be a list such as [14, 15], or such a list under some of: {', '.join(papers)}")
        return seeds

    def setups(self) -> dict[str, Setup[Any]]:
        shared, setups = {key: getattr(self, key) for key in SharedParams.model_fields}, {}
        for paper, group in self:
            if isinstance(group, ExperimentParams):
                typed: Any = Setup.__class_getitem__(type(group))
                seeds = {"extra_seeds": self.extra_seeds.get(paper, [])}
                setups[paper] = typed(paper=paper, shared=shared | seeds, params=group)
        return setups

    def all_datasets(self) -> dict[str, DataSet | OwnData]:
        groups = [group for _, group in self if isinstance(group, ExperimentParams)]
        known: dict[str, DataSet | OwnData] = {name: data for group in groups for name, data in group.DATASETS.items()}
        for name, data in (described for group in groups for described in group.described_datasets().items()):
            if isinstance(known.get(name), OwnData):
                raise InputError(f"two papers have own_data named {name}. Rename one.")
            if name in (*known, "jobs", "provenance") or name.endswith("_dev"):
                raise InputError(f"own_data has the name {name!r}. Choose one that Pellucid does not use.")
            known[name] = data
        return known


def declaring_module(paper: str) -> str:
    """The module whose `declare` makes the paper's `Experiment` from its `Setup`."""
    return f"pellucid.experiments.{paper}.experiment"


def declare(described: Mapping[str, Any]) -> tuple[Setup[Any], Experiment]:
    """A job is given its paper's `Setup` as JSON, and declares the experiment again as the Snakefile did."""
    declaration = import_module(declaring_module(described["paper"])).declare
    setup = get_type_hints(declaration)["setup"].model_validate(described)
    return setup, declaration(setup)
