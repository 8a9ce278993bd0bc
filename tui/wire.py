"""What goes to the terminal: only what has changed, only as text, and no faster than a slow link can carry."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from mojiscope.tui.text.styles import in_ascii, wants_colour
from mojiscope.unicode.safe_text import NON_JOINER, is_drawable, visible

# A held key must not queue more frames than 1 Mbit/s can carry away.
BYTES_PER_SECOND, _BURST_SECONDS = 110_000, 0.08
_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}
# Beyond these alphabets, symbols and East Asian scripts, terminals disagree on how wide a character is.
_UNSTEADY = re.compile(
    "[^ -\u02ff\u0370-\u0482\u1e00-\u1fff\u2010-\u25fc✗"
    "\u3001-\u3029\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uac00-\ud7a3]"
)


class _Run(NamedTuple):
    x: int
    codes: str  # SGR parameters
    text: str


@lru_cache(maxsize=1 << 10)
def _codes_of(style: Style | None, is_coloured: bool) -> str:
    """Only the terminal's own 16 colours are used."""
    if not style:
        return ""
    codes = [code for name, code in _ATTRIBUTES.items() if getattr(style, name)]
    for colour, is_foreground in ((style.color, True), (style.bgcolor, False)):
        if is_coloured and colour and not colour.is_default:
            codes += colour.downgrade(ColorSystem.STANDARD).get_ansi_codes(is_foreground)
    return ";".join(codes)


class Wire:
    def __init__(self, ascii_only: bool) -> None:
        self._ascii_only, self._is_coloured = ascii_only, wants_colour()
        self._shown: list[list[_Run]] = []
        self._busy_until = 0.0

    def forget(self) -> None:
        """The terminal no longer shows what was sent."""
        self._shown = []

    def delay(self, now: float) -> float:
        """Seconds until the link has room for another frame."""
        return max(self._busy_until - _BURST_SECONDS - now, 0)

    def send(self, lines: Iterable[Iterable[Segment]], now: float) -> str:
        """What turns the frame before into this one."""
        before, self._shown = self._shown, [list(self._runs(line)) for line in lines]
        output, codes = [], ""
        for y, runs in enumerate(self._shown):
            x = -1
            for run in _changed(before[y] if y < len(before) else [], runs):
                if run.x != x:
                    output.append(f"\x1b[{y + 1};{run.x + 1}H")
                if run.codes != codes:
                    output.append(f"\x1b[{'0;' * bool(codes and run.codes)}{run.codes}m")
                output.append(run.text)
                x, codes = run.x + cell_len(run.text), run.codes
        sent = "".join(output) + "\x1b[m" * bool(codes)
        self._busy_until = max(self._busy_until, now) + len(sent.encode()) / BYTES_PER_SECOND
        return sent

    def _runs(self, line: Iterable[Segment]) -> Iterator[_Run]:
        run = _Run(0, "", "")
        for text, style, _ in line:
            codes, text = _codes_of(style, self._is_coloured), self._as_text(text)
            if codes == run.codes:
                run = run._replace(text=run.text + text)
            elif text:
                yield from [run] if run.text else []
                run = _Run(run.x + cell_len(run.text), codes, text)
        yield run

    def _as_text(self, text: str) -> str:
        """Our own widgets have made their text safe already. This is for Textual's, which show what is pasted."""
        if visible(text, NON_JOINER) != text:
            text = "".join(one if is_drawable(one) else " " * cell_len(one) for one in text)
        return in_ascii(text) if self._ascii_only else text


def _changed(old: list[_Run], new: list[_Run]) -> list[_Run]:
    """From a glyph of uncertain width on, no column is sure, so that part of a row is sent whole or not at all."""
    if old == new:
        return []
    unsteady = min((run.x for run in old + new if _UNSTEADY.search(run.text)), default=None)
    changed = [run for run in new if run not in old]
    if unsteady is None or all(run.x + cell_len(run.text) <= unsteady for run in changed):
        return changed
    return [run for run in new if run in changed or run.x + cell_len(run.text) > unsteady]
