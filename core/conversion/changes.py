"""What a conversion does on one page, character by character."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from mojiscope.codes import Cause, EditCause
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.losses import LOSS_CAUSES, cause_of_lacking, lacking_in
from mojiscope.conversion.splitting import REGION_CAUSES, Splitter, is_rest, joined
from mojiscope.history.model import History
from mojiscope.history.pieces import Edit, Piece

# These are listed even where the text stays the same.
_DECIDED = (Cause.LEFT, Cause.PUT)
_CONTEXT = 14  # characters on either side
_LONGEST_SHOWN = 200


class Kind(NamedTuple):
    """What changes that are alike have in common."""

    cause: EditCause
    before: str
    after: str


class Change(NamedTuple):
    start: int
    end: int
    cause: EditCause
    before: str  # as the source reads; but of a character that the target lacks, that character
    after: str
    is_doubtful: bool = False
    history: History | None = None

    @property
    def kind(self) -> Kind:
        if self.cause in REGION_CAUSES:
            return Kind(self.cause, "", "")
        return Kind(self.cause, self.before, self.after)

    @property
    def is_loss(self) -> bool:
        return self.cause in LOSS_CAUSES

    @property
    def is_lacking(self) -> bool:
        """Whether it is of a character that the target lacks."""
        return self.cause in (Cause.UNMAPPABLE, Cause.CHANGED, Cause.SUBSTITUTED)


class InContext(NamedTuple):
    """A change, with the mended text on either side."""

    change: Change
    left: str
    right: str

    @property
    def offset(self) -> int:
        return self.change.start


class PageChanges:
    def __init__(self, converter: Converter, number: int, splitter: Splitter | None = None) -> None:
        document = converter.document
        self._converter, self._splitter = converter, splitter or Splitter(document)
        page = document.page(number)
        self.pieces: list[Piece] = list(converter.pieces(page))
        last = self.pieces[-1] if self.pieces else None
        if isinstance(last, Edit) and page.end < document.size and not last.text.endswith("\n"):
            for following in converter.mended(number + 1).pieces[:1]:
                self.pieces[-1] = joined(last, following) or last
        self.source = document.between(page.start, self.pieces[-1].end if self.pieces else page.end)
        # The end of the page before's last edit is counted there. The end of a run of NULs is not.
        first = self.pieces[0] if self.pieces else None
        before = converter.mended(number - 1).pieces[-1:] if first and number and is_rest(first) else []
        self.starts_with_rest = bool(first and before and joined(before[0], first))

    def edits(self) -> Iterator[tuple[int, Edit]]:
        """Each with its number among the pieces."""
        for index, piece in enumerate(self.pieces):
            if isinstance(piece, Edit) and (index or not self.starts_with_rest):
                yield index, piece

    def changes_of(self, edit: Edit) -> Iterator[Change]:
        converter = self._converter
        lacks_some = bool(lacking_in(edit, converter))
        for part in self._splitter.parts(edit, self.source):
            start, end = edit.start + part.start, edit.start + part.end
            if edit.cause != Cause.LOSSY and (part.before != part.text or edit.cause in _DECIDED):
                before, after = part.before[:_LONGEST_SHOWN], part.text[:_LONGEST_SHOWN]
                after = before if edit.cause == Cause.KEPT else after
                yield Change(start, end, edit.cause, before, after, edit.is_doubtful, edit.history)
            for lacking in (
                lacking_in(edit._replace(start=start, text=part.text), converter) if lacks_some else ()
            ):
                cause = cause_of_lacking(lacking, converter)
                yield Change(start, end, cause, lacking, converter.encoder.stand_in(lacking))

    @cached_property
    def _text(self) -> tuple[str, list[int]]:
        """The pieces' text, and where each starts in it."""
        unreadable = (Cause.KEPT, Cause.INVALID)
        texts = [
            "\ufffd" if isinstance(one, Edit) and one.cause in unreadable else one.text for one in self.pieces
        ]
        return "".join(texts), [0, *accumulate(map(len, texts))]

    def in_context(self, index: int, change: Change) -> InContext:
        (text, starts), edit = self._text, self.pieces[index]
        first, after = starts[index], starts[index + 1]
        if isinstance(edit, Edit) and (edit.start, edit.end) != (change.start, change.end):
            for part in self._splitter.parts(edit, self.source):
                if edit.start + part.start == change.start:
                    after = first + len(part.text)
                    break
                first += len(part.text)
        left, right = text[max(first - _CONTEXT, 0) : first], text[after : after + _CONTEXT]
        # A word that the limit has cut is dropped, unless it is the change's own.
        if len(left) == _CONTEXT:
            left = re.sub(r"^[\w\ufffd]*[^\w\ufffd]", "", left)
        if len(right) == _CONTEXT:
            right = re.sub(r"[^\w\ufffd][\w\ufffd]*\Z", "", right)
        is_line_end = text[first:after].endswith(("\r", "\n"))
        return InContext(
            change, re.split("[\r\n]", left)[-1], "" if is_line_end else re.split("[\r\n]", right)[0]
        )

    def at(self, offset: int) -> list[InContext]:
        """The change of a byte, then any loss that follows from it."""
        return [
            self.in_context(index, change)
            for index, edit in self.edits()
            if edit.start <= offset < max(edit.end, edit.start + 1)
            for change in self.changes_of(edit)
            if change.start <= offset < max(change.end, change.start + 1)
        ]
