"""Stanza's English tagger and constituency parser."""

from pathlib import Path
from typing import Any

from pellucid.display.progress import track
from pellucid.errors import SetupError
from pellucid.parsing.parser import Parser
from pellucid.text.trees import ParsedSentence, Tree, flatten

SENTENCES_PER_CALL = 500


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
                processors="tokenize,pos,constituency",
                tokenize_pretokenized=True,
                logging_level="WARN",
                **source,
            )
        except (OSError, ValueError) as error:
            raise SetupError(
                f"Cannot load Stanza's English models from {folder or 'the network'}: {error}\n"
                "Set parser.folder to a folder that holds them, or parser.backend to chart."
            ) from error
        self.origin = f"{folder or 'stanza/en'}@{stanza.__version__}"

    def parse_words(self, sentences: list[list[str]]) -> list[ParsedSentence]:
        analysed = self._run(sentences, "tokenize,pos,constituency")
        trees = [flatten(_tree(sentence.constituency)) for sentence in analysed]
        for tree, words in zip(trees, sentences, strict=True):
            if tree.words != words:
                raise SetupError(f"Stanza changed the words {words} to {tree.words}.")
        return trees

    def tag_words(self, sentences: list[list[str]]) -> list[list[str]]:
        return [[word.xpos for word in sentence.words] for sentence in self._run(sentences, "tokenize,pos")]

    def _run(self, sentences: list[list[str]], processors: str) -> list[Any]:
        analysed = []
        for start in track(range(0, len(sentences), SENTENCES_PER_CALL), "Stanza"):
            document = self._pipeline(sentences[start : start + SENTENCES_PER_CALL], processors=processors)
            analysed.extend(document.sentences)
        return analysed


def _tree(node: Any) -> Tree:
    # Walk the nodes, because a Stanza tree's text form rewrites brackets.
    return Tree(node.label, tuple(_tree(child) if child.children else child.label for child in node.children))
