"""What the report needs to know of a paper, beyond its experiment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pellucid.report.layout import Published
from pellucid.report.results import Results
from pellucid.report.tables import Table


@dataclass(frozen=True)
class Citation:
    title: str
    """Braces keep a name's capitals in BibTeX."""
    authors: Sequence[str]
    """Each as "Family, Given"."""
    venue: str
    year: int
    arxiv: str

    @property
    def short(self) -> str:
        return f"{self._first_author} et al. {self.year}"

    @property
    def url(self) -> str:
        return f"https://arxiv.org/abs/{self.arxiv}"

    @property
    def bibtex(self) -> str:
        fields = {"title": self.title, "author": " and ".join(self.authors), "booktitle": self.venue}
        lines = [f"  {name} = {{{value}}}," for name, value in {**fields, "year": self.year, "url": self.url}.items()]
        return "\n".join([f"@inproceedings{{{self._first_author.lower()}{self.year},", *lines, "}\n"])

    @property
    def _first_author(self) -> str:
        return self.authors[0].partition(",")[0]


@dataclass(frozen=True)
class Paper:
    title: str
    citation: Citation
    about: str
    setup: Callable[[Results], str]
    """What was trained here, beside what the paper trained."""
    main_table: Callable[[Results, Sequence[Published]], Table]
    compared: Callable[[Results, bool], str]
    """Says whether the figures compare with the paper's. It is told whether the main table has any published ones."""
    experiments: Mapping[str, str]
    """By the name of their tasks, a sentence or two on the tables that are folded away."""
    result_type: Any
    on_examples: str
    pictures: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """By the name of a task, or by `examples`: the name in a picture's file, and what it shows."""
    published: Callable[[Results], Sequence[Published]] = lambda results: ()
