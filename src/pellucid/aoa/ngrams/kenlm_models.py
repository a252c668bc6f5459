"""Estimate n-gram models into files, and query them with KenLM (Heafield 2011).

KenLM's Python module only reads models. Its estimator, lmplz, is a separate program that needs Boost to
build; where it is missing, ``KneserNey`` writes the same model.
"""

import functools
import importlib
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pellucid.aoa.ngrams.escaping import escape_sentence
from pellucid.aoa.ngrams.kneser_ney import KneserNey
from pellucid.errors import InputError, SetupError

logger = logging.getLogger(__name__)

_USUAL_ORDER = 8
_BUILD_PROGRAMS = "scripts/build_kenlm.sh .venv"
# lmplz claims all the memory it is allowed, 80% of the machine by default, and sorts on disk beyond that.
_LMPLZ_BYTES_PER_NGRAM = 64
_LMPLZ_MEGABYTES = (16, 1024)


class KenLM:
    """A model file that ``estimate`` wrote, loaded for scoring."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"There is no n-gram model at {path}.")
        try:
            self._model = _load(path)
        except (OSError, UnicodeDecodeError) as error:  # the module decodes a message that quotes the file
            if match := re.search(r"This model has order (\d+)", str(error)):
                check_order(int(match[1]))
            raise InputError(f"KenLM cannot read {path}; estimate the model again. {error}") from error

    def score(self, sentence: Sequence[str]) -> float:
        """Give the log10 probability of the sentence and its end, after ``<s>``."""
        return float(self._model.score(escape_sentence(sentence)))


@functools.cache
def max_order() -> int:
    """Give the highest order that the installed query module was compiled for."""
    # The module does not publish the number, but names it when it refuses a model.
    refusal = ""
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.arpa")
        probe.write_text("\\data\\\n" + "".join(f"ngram {n}=1\n" for n in range(1, 256)) + "\n")
        try:
            _load(probe)
        except OSError as error:
            refusal = str(error)
    if match := re.search(r"support up to (\d+)", refusal):
        return int(match[1])
    raise SetupError(f"The installed kenlm module is not one that Pellucid knows. {_reinstall(_USUAL_ORDER)}")


def check_order(order: int) -> None:
    """Refuse an order that KenLM could not load, before time is spent on estimating it."""
    if order < 2:
        raise InputError(f"The n-gram order must be at least 2, not {order}.")
    if order > max_order():
        raise SetupError(
            f"The installed kenlm module reads models up to order {max_order()}, not {order}. "
            + _reinstall(max(order, _USUAL_ORDER))
        )


def find_lmplz() -> Path | None:
    """Look for lmplz beside the Python interpreter, then on the PATH."""
    return _find_program("lmplz")


def estimate(
    sentences: Sequence[Sequence[str]],
    path: Path,
    order: int,
    estimator: Literal["auto", "lmplz", "builtin"] = "auto",
) -> Literal["lmplz", "builtin"]:
    """Write a modified Kneser-Ney model of the sentences to ``path``, and say which estimator made it.

    "auto" takes lmplz, and the built-in estimator where lmplz is missing or fails. The file is in KenLM's
    binary format where build_binary is installed, and otherwise in the ARPA format; ``KenLM`` reads both.
    """
    if estimator not in ("auto", "lmplz", "builtin"):
        raise InputError(f"There is no n-gram estimator {estimator!r}. Choose auto, lmplz or builtin.")
    check_order(order)
    used: Literal["lmplz", "builtin"] = "builtin"
    path.parent.mkdir(parents=True, exist_ok=True)
    # Beside the model, since the system's temporary folder is often too small for the ARPA text.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".ngrams-") as folder:
        arpa = Path(folder, "model.arpa")
        if estimator != "builtin":
            try:
                run_lmplz(sentences, arpa, order)
                used = "lmplz"
            except SetupError as error:
                if estimator == "lmplz":
                    raise
                logger.warning("%s Using the built-in estimator, which gives the same model.", error)
        if used == "builtin":
            KneserNey(sentences, order).write_arpa(arpa)
        _compact(arpa).replace(path)
    return used


def run_lmplz(sentences: Sequence[Sequence[str]], arpa: Path, order: int) -> None:
    lmplz = find_lmplz()
    if lmplz is None:
        raise SetupError(f"lmplz is not installed; `{_BUILD_PROGRAMS}` builds it.")
    text = arpa.with_name("text.txt")
    with text.open("w", encoding="utf-8", newline="\n") as file:
        # Without a single line, lmplz writes a model that does not load.
        file.writelines(escape_sentence(sentence) + "\n" for sentence in sentences or [[]])
    least, most = _LMPLZ_MEGABYTES
    ngrams = order * sum(len(sentence) + 1 for sentence in sentences)
    megabytes = min(max(ngrams * _LMPLZ_BYTES_PER_NGRAM >> 20, least), most)
    _run(
        lmplz,
        *("--order", str(order), "--discount_fallback"),
        *("--memory", f"{megabytes}M", "--vocab_estimate", "1000", "--temp_prefix", f"{arpa.parent}/"),
        *("--text", str(text), "--arpa", str(arpa)),
    )
    with arpa.open("rb") as lines:
        if any(line.endswith(b"\t-inf\n") for line in lines):
            raise SetupError("On this text lmplz estimates a discount of zero, and its model does not load.")


def _compact(arpa: Path) -> Path:
    """Convert to KenLM's binary format, which is mapped into memory rather than parsed, if that works."""
    build_binary = _find_program("build_binary")
    if build_binary is None:
        return arpa
    binary = arpa.with_suffix(".binary")
    try:
        _run(build_binary, "probing", str(arpa), str(binary))
    except SetupError as error:
        # For example, one on the PATH that was compiled for a lower order.
        logger.warning("%s Keeping the model in the ARPA format, which is slower to load.", error)
        return arpa
    return binary


def _run(program: Path, *arguments: str) -> None:
    try:
        result = subprocess.run([program, *arguments], capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise SetupError(f"{program} does not start ({error}); `{_BUILD_PROGRAMS}` builds it.") from error
    if result.returncode:
        reason = " ".join(result.stderr.strip().splitlines()[-3:])
        raise SetupError(f"{program} failed with status {result.returncode}: {reason}")


def _find_program(name: str) -> Path | None:
    # The interpreter's path is left unresolved: in a virtual environment it is a link to somewhere else.
    found = shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)
    return Path(found) if found else None


def _load(path: Path) -> Any:
    try:
        kenlm = importlib.import_module("kenlm")
    except ImportError as error:
        raise SetupError(f"The kenlm module is not installed. {_reinstall(_USUAL_ORDER)}") from error
    config = kenlm.Config()
    config.show_progress = False
    config.load_method = kenlm.LoadMethod.LAZY  # A job asks for few of a large model's n-grams
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    return kenlm.Model(os.fsencode(path), config)


def _reinstall(order: int) -> str:
    if sys.platform == "win32":
        return "It is hard to build on Windows, so run the reader under WSL."
    if sys.version_info >= (3, 13):  # pip alone cannot build it
        return (
            f"In a checkout, or a folder made by `pellucid init`, run `MAX_ORDER={order} bash scripts/build_kenlm.sh "
            f"{shlex.quote(sys.prefix)}`. It needs a C++ compiler."
        )
    return f"Run `MAX_ORDER={order} pip install --no-cache-dir --force-reinstall kenlm==0.3.0`."
