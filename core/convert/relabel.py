"""What a conversion means for the charset labels inside a file."""

from collections.abc import Iterator
from functools import cached_property

from mojiscope.core.charsets import Charset
from mojiscope.core.convert.edits import DECLARATION, Edit
from mojiscope.core.decoders import decoder_for
from mojiscope.core.document import Block, Document
from mojiscope.core.findings.model import Advice, Remedy
from mojiscope.core.labels import Label, find_labels


class Relabelling:
    def __init__(self, document: Document, target: Charset, writes_bom: bool) -> None:
        self._document, self._target, self._writes_bom = document, target, writes_bom

    @cached_property
    def _stale(self) -> list[Label]:
        return [label for label in find_labels(self._document) if not label.names(self._target)]

    def edits(self, block: Block) -> Iterator[Edit]:
        """What `--declaration update` changes in any part of the source, in order."""
        for label in self._stale:
            if block.start <= label.start and label.end <= block.end:
                spelling = label.spelling_for(self._target, self._writes_bom)
                yield Edit(label.start, label.end, spelling, DECLARATION)

    def objection(self, block: Block, output: bytes) -> Advice | None:
        """Why a program that trusts the labels, left as they are, would misread a block's output."""
        for label in self._stale:
            if decoder_for(label.meaning).decode(output) != decoder_for(self._target).decode(output):
                says = f"The file's {label.syntax} label says {label.text}"
                sentence = f"{says}, but the output would be {self._target.name}."
                return Advice(sentence, Remedy("declaration", "update"))
        return None
