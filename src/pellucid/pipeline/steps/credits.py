"""List the licences and makers of the downloaded corpora, beside them."""

from pathlib import Path

from pellucid.pipeline.tables import write_csv


def run(*, rows: list[tuple[str, str, str]], credits: Path) -> None:
    write_csv(credits, ["corpus", "licence", "made_by"], rows)
