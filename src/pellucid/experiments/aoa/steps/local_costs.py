"""Estimate some documents' local models in the process and with lmplz, and compare their times and scores."""

import logging
import tempfile
import time
from pathlib import Path

from pellucid.aoa.ngrams.kenlm_models import KenLM, find_lmplz, run_lmplz
from pellucid.aoa.ngrams.kneser_ney import KneserNey
from pellucid.aoa.settings import LanguageModelSettings
from pellucid.corpora.cloze import read_questions
from pellucid.corpora.examples import seeded_subset
from pellucid.errors import SetupError
from pellucid.files import write_json
from pellucid.pipeline.outcome import Outcome

logger = logging.getLogger(__name__)


def run(
    *, dev: Path, language_models: LanguageModelSettings, timed_documents: int, data_seed: int, costs: Path
) -> Outcome:
    """Each time covers estimating, loading, and scoring every candidate."""
    ours, theirs, gaps, order = 0.0, 0.0, [], language_models.order
    with tempfile.TemporaryDirectory() as folder:
        for question in seeded_subset(read_questions(dev), timed_documents, data_seed) if find_lmplz() else []:
            context = [[word.lower() for word in sentence] for sentence in question.context]
            filled, arpa = list(map(question.filled, question.candidates)), Path(folder, "local.arpa")
            start = time.perf_counter()
            builtin = list(map(KneserNey(context, order).score, filled))
            middle = time.perf_counter()
            try:
                run_lmplz(context, arpa, order)
            except SetupError as error:
                logger.info("one document is left out: %s", error)
                continue
            other = list(map(KenLM(arpa).score, filled))
            ours, theirs = ours + middle - start, theirs + time.perf_counter() - middle
            gaps.append(max(abs(a - b) for a, b in zip(builtin, other, strict=True)))
    found: dict[str, float] = {"documents": len(gaps)}
    if gaps:
        found["largest_log10_gap"] = float(f"{max(gaps):.1e}")
        found |= {"builtin_ms": round(1000 * ours / len(gaps), 2), "lmplz_ms": round(1000 * theirs / len(gaps), 2)}
    else:
        logger.warning("Nothing was compared, since lmplz is missing or estimated no model.")
    write_json(costs, found)
    return Outcome(notes=found)
