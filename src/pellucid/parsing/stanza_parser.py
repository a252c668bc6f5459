"""Stanza's English tagger and constituency parser."""

from pathlib import Path
from typing import Any

from pellucid.display.progress import track
from pellucid.errors import SetupError
from pellucid.models.devices import default_device
from pellucid.parsing.parser import Parser
from pellucid.text.trees import Constituent, ParsedSentence, Tree, flatten

SENTENCES_PER_CALL = 500
PROCESSORS = "tokenize,pos,constituency"


class StanzaParser(Parser):
    """Stanza's published models, downloaded on first use, or those in `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        try:
            import stanza
        except ImportError:
            raise SetupError('The stanza backend needs Stanza: pip install ".[stanza]"') from None
        # Stanza's default download method fails offline even when the models are there.
        source = {"dir": str(folder), "download_method": None} if folder else {"download_method": "reuse_resources"}
        try:
            self._pipeline = stanza.Pipeline(
                "en",
                processors=PROCESSORS,
                tokenize_pretokenized=True,
                use_gpu=default_device().type == "cuda",
                logging_level="WARN",
                **source,
            )
        except Exception as error:  # A damaged file raises whatever torch or pickle happens to meet
            raise _cannot_load(folder, str(error) or type(error).__name__) from error
        # Stanza only warns of a processor that its resources.json has no default model for.
        if missing := [name for name in PROCESSORS.split(",") if name not in self._pipeline.processors]:
            raise _cannot_load(folder, f"there is no model for {', '.join(missing)}")
        self.origin = f"{folder or 'stanza/en'}@{stanza.__version__}"

    def parse_words(self, sentences: list[list[str]]) -> list[ParsedSentence]:
        analysed = self._run(sentences, PROCESSORS)
        return [_parsed(sentence, words) for sentence, words in zip(analysed, sentences, strict=True)]

    def tag_words(self, sentences: list[list[str]]) -> list[list[str]]:
        sentences = [[word or "_" for word in words] for words in sentences]  # Stanza refuses an empty word
        return [[word.xpos for word in sentence.words] for sentence in self._run(sentences, "tokenize,pos")]

    def _run(self, sentences: list[list[str]], processors: str) -> list[Any]:
        analysed = []
        for start in track(range(0, len(sentences), SENTENCES_PER_CALL), "Stanza"):
            document = self._pipeline(sentences[start : start + SENTENCES_PER_CALL], processors=processors)
            analysed.extend(document.sentences)
        return analysed


def _cannot_load(folder: Path | None, reason: str) -> SetupError:
    return SetupError(
        f"Cannot load Stanza's English models from {folder or 'the network'}: {reason}\n"
        "Set parser.folder to a folder that holds them, or parser.backend to chart."
    )


def _parsed(sentence: Any, words: list[str]) -> ParsedSentence:
    tree = flatten(_tree(sentence.constituency))
    if tree.words != words:
        raise SetupError(f"Stanza changed the words {words} to {tree.words}.")
    constituents = tree.constituents
    # Stanza can hang a word straight from the root. X is the treebank's unknown category.
    if not any((start, end) == (0, len(words)) for _, start, end in constituents):
        constituents = [Constituent("X", 0, len(words)), *constituents]
    # The tree's own tags are universal ones if its parser was trained on those.
    return ParsedSentence(words, [word.xpos for word in sentence.words], constituents)


def _tree(node: Any) -> Tree:
    # Walk the nodes, because a Stanza tree's text form rewrites brackets.
    return Tree(node.label, tuple(_tree(child) if child.children else child.label for child in node.children))
