"""What `pellucid parse` prints."""

from dataclasses import dataclass

from pellucid.display.evidence import Displayable
from pellucid.text.results import Result
from pellucid.text.spans import LabelledSpan


@dataclass(frozen=True, kw_only=True)
class Parsing(Result, Displayable):
    text: str
    phrases: list[LabelledSpan]
    """Labelled with their Penn categories, each parent before its children."""
    words: list[LabelledSpan]
    """Labelled with their Penn tags."""

    def depths(self) -> list[int]:
        """How many phrases enclose each."""
        depths: list[int] = []
        open_until: list[int] = []
        for phrase in self.phrases:
            open_until = [end for end in open_until if end > phrase.start]
            depths.append(len(open_until))
            open_until.append(phrase.end)
        return depths
