"""What a conversion means for the charset labels inside a file."""

from collections.abc import Iterator
from functools import cached_property

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import ASCII, UTF8, Charset, Family
from mojiscope.codes import Cause
from mojiscope.document.labels.formats import formats_of
from mojiscope.document.pages import Block, Document
from mojiscope.document.source import Source
from mojiscope.errors import Problem
from mojiscope.history.pieces import Edit, Mended, as_utf8, patched
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Remedy, Setting
lazy from mojiscope.document.labels.judge import Judge, Trouble
lazy from mojiscope.document.labels.model import Label
lazy from mojiscope.document.labels.walk import Walk

# Labels are followed from the top of the file. The screen has time for this much between two keys.
_PREVIEW_REACH = 8 << 20


class Relabelling:
    def __init__(self, facts: Facts, target: Charset, writes_bom: bool, fallback: Charset | None) -> None:
        self._document, self._target, self._writes_bom = facts.document, target, writes_bom
        self._fallback = fallback
        self._stop = min(_PREVIEW_REACH, facts.document.size) if facts.is_nearsighted else facts.document.size

    def edits(self, block: Block) -> Iterator[Edit]:
        """What `--declaration update` changes in any part of the source, in order."""
        if block.end > self._stop and any(form.has_parts for form in formats_of(self._document)):
            raise Problem("labels this far into the file are updated when it is written, but cannot be shown")
        edits: dict[int, Edit] = {}
        for trouble in self._troubles(block):
            label = trouble.label
            if trouble.dead_end:
                raise Problem(f"{trouble.dead_end}, or --declaration keep to leave the label")
            if block.start <= label.start < block.end and not label.is_resumed:
                text = label.template.replace("{}", trouble.new_name)
                edits.setdefault(label.start, Edit(label.start, label.end, text, Cause.DECLARATION))
        yield from sorted(edits.values())

    def updated(self, opening: Mended) -> Mended:
        """The first page, with any labels updated that lie within its edits."""
        return opening

    def objection(self, block: Block, output: bytes) -> Advice | None:
        """Why a program that trusts the labels, left as they are, would misread a block's output."""
        for trouble in self._troubles(block):
            if trouble.is_in_source or self._would_misread(trouble.label, block, output):
                if trouble.dead_end:
                    return Advice(trouble.dead_end)
                sentence = f"{trouble.label.claim}, but the output would be {self._target.name}."
                return Advice(sentence, Remedy(Setting.DECLARATION, "update"))
        return None

    def _troubles(self, block: Block) -> Iterator[Trouble]:
        for walk in self._walks:
            yield from walk.bearing_on(block)

    @cached_property
    def _walks(self) -> list[Walk]:
        if not (forms := formats_of(self._document)):
            return []
        return [
            Walk(Judge(self._document, form, self._target, self._writes_bom, self._fallback), self._stop)
            for form in forms
        ]

    def _would_misread(self, label: Label, block: Block, output: bytes) -> bool:
        start, end = max(label.covers.start, block.start), min(label.covers.stop, block.end)
        if start >= end:
            return False
        if not self._target.extends_ascii:
            return True
        ours = decoder_for(self._target)
        is_ascii = self._target.family is not Family.ISO2022 and output.isascii()
        if (start, end) != (block.start, block.end) and not is_ascii:
            # The output cannot be cut where the label's part ends, so that part is encoded by itself.
            try:
                output = ours.encode(block.part(start, end).text)
            except UnicodeEncodeError:
                return True
        theirs = decoder_for(label.meaning if label.fits and label.is_well_spelled else ASCII)
        return theirs.decode(output) != ours.decode(output)


class WrappedRelabelling(Relabelling):
    """For UTF-16 that only a repair makes readable. Its labels are sought in the mended text of the first page."""

    def __init__(self, source: Document, opening: Mended, target: Charset, writes_bom: bool) -> None:
        data = b"".join(map(as_utf8, opening.pieces))
        text = Document(Source(source.source.content_name, data), Choice(UTF8))
        super().__init__(Facts(text), target, writes_bom, None)
        self._text, self._source_start = text.block(range(text.page_count)), source.start

    def edits(self, block: Block) -> Iterator[Edit]:
        return iter(())

    def updated(self, opening: Mended) -> Mended:
        return patched(opening, list(super().edits(self._text)))

    def objection(self, block: Block, output: bytes) -> Advice | None:
        return super().objection(self._text, output) if block.start == self._source_start else None
