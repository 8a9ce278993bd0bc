"""The last changes to mended text: its normal form and its line ends."""

import re
from collections.abc import Iterator
from typing import AnyStr

from mojiscope.charsets.encoder import Encoder
from mojiscope.charsets.table import Charset, Family
from mojiscope.codes import Cause
from mojiscope.conversion.edits import Stage
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import NEWLINES, Normalize, OnUnmappable
from mojiscope.document.pages import Block
from mojiscope.history.pieces import Edit
lazy from mojiscope.conversion.fitting import fitted, fitting_changes
lazy from mojiscope.unicode.normalization import changes, normalize

NEXT_LINE = "\x85"  # the line end of EBCDIC


def with_newlines[AnyStr: (bytes, str)](content: AnyStr, cr: AnyStr, lf: AnyStr, newline: AnyStr) -> AnyStr:
    if cr in content:
        content = content.replace(cr + lf, lf).replace(cr, lf)
    return content if newline == lf else content.replace(lf, newline)


class Shaper:
    """Text is shaped whole for the output. The same changes are placed one by one for the preview."""

    def __init__(self, plan: Plan, source: Charset, encoder: Encoder) -> None:
        # The nearest spelling of e and an accent is é, where the target has that.
        self._form = plan.normalize or (Normalize.FIT if plan.unmappable == OnUnmappable.TRANSLIT else None)
        self._encoder = encoder
        self._newline = NEWLINES[plan.newline]
        self._next_line_ends_lines = source.family is Family.EBCDIC
        self.stages: list[Stage] = [self._normal_form_edits] if self._form else []
        self.stages += [self._newline_edits] if self._newline else []

    def shaped(self, text: str) -> str:
        if self._form == Normalize.FIT:
            text = fitted(text, self._encoder)
        elif self._form:
            text = normalize(self._form, text)
        return self.with_newlines(text)

    def with_newlines(self, text: str) -> str:
        if not self._newline:
            return text
        if self._next_line_ends_lines:
            text = text.replace(NEXT_LINE, "\n")
        return with_newlines(text, "\r", "\n", self._newline)

    def _normal_form_edits(self, block: Block) -> Iterator[Edit]:
        if not self._form:
            return
        text = block.text
        found = (
            fitting_changes(text, self._encoder) if self._form == Normalize.FIT else changes(self._form, text)
        )
        for first, after, changed in found:
            yield Edit(*block.span(first, after), changed, Cause.NORMALIZED)

    def _newline_edits(self, block: Block) -> Iterator[Edit]:
        line_end = f"\r?[\n{NEXT_LINE}]|\r" if self._next_line_ends_lines else "\r\n?|\n"
        for match in re.finditer(line_end, block.text):
            if match[0] != self._newline:
                yield Edit(*block.span(*match.span()), self._newline, Cause.NEWLINE)
