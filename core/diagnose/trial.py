"""A repair tried on some pages: what it does there, and which lines it leaves unlike ordinary text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from mojiscope.codes import Code
from mojiscope.diagnose.sample import Lead, Leads
from mojiscope.document.pages import STRETCH_PAGES
from mojiscope.document.tally import tally_text
from mojiscope.history.mender import Mender
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.history.pieces import LOST, Edit, applied
from mojiscope.history.undo import CUT, is_flawless
from mojiscope.rules.controls import JOINING_BOM
from mojiscope.system.parallel import ordered_map

_MOST_DOUBTS = 20
_NON_ASCII_LINE = re.compile(rb"[\x80-\xff][^\r\n]*")
_LINE_END = re.compile(rb"[\r\n]")


class Trial(NamedTuple):
    lines: int
    lines_beyond_ascii: int
    changed_lines: Counter[History]
    kept_lines: int  # beyond ASCII, and left as they stand
    codes: Counter[Code]  # what the other steps fixed, or may find to fix in the result
    cuts: int  # characters whose end is gone
    lost: int  # characters that mojibake no longer holds
    unexplained: int  # bytes
    doubt_count: int
    doubts: list[Edit]  # the first few, at their places in the source
    leads: list[Lead]
    # The histories on its first and last line, which the pages beside it may share.
    opening: frozenset[History] = frozenset()
    closing: frozenset[History] = frozenset()

    def then(self, later: "Trial") -> "Trial":
        return Trial(
            self.lines + later.lines,
            self.lines_beyond_ascii + later.lines_beyond_ascii,
            self.changed_lines + later.changed_lines - Counter(self.closing & later.opening),
            self.kept_lines + later.kept_lines,
            self.codes + later.codes,
            self.cuts + later.cuts,
            self.lost + later.lost,
            self.unexplained + later.unexplained,
            self.doubt_count + later.doubt_count,
            (self.doubts + later.doubts)[:_MOST_DOUBTS],
            Leads.thinned(self.leads + later.leads),
            self.opening if self.lines else self.opening | later.opening,
            later.closing if later.lines else self.closing | later.closing,
        )


NO_TRIAL = Trial(0, 0, Counter(), 0, Counter(), 0, 0, 0, 0, [], [])


def try_out(
    mender: Mender, pages: Sequence[int], progress: Callable[[int], None] = lambda done: None
) -> Trial:
    def on_stretch(numbers: Sequence[int]) -> Trial:
        trial, leads = NO_TRIAL, Leads()
        for number in numbers:
            trial = trial.then(_on_page(mender, number, leads))
        return trial._replace(leads=leads.found)

    total = NO_TRIAL
    stretches = [pages[first : first + STRETCH_PAGES] for first in range(0, len(pages), STRETCH_PAGES)]
    with closing(ordered_map(on_stretch, stretches)) as trials:
        for numbers, trial in zip(stretches, trials, strict=True):
            total = total.then(trial)
            progress(mender.document.page_start(numbers[-1] + 1))
    return total


def _on_page(mender: Mender, number: int, leads: Leads) -> Trial:
    data = mender.unescaped(mender.window(number))
    beyond_ascii = 0 if data.isascii() else len(_NON_ASCII_LINE.findall(data))
    first_end, last_start = len(_LINE_END.split(data, 1)[0]), max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    edits, changed = list[Edit](), Counter[History]()
    if (text := mender.lines.whole_text(data)) is not None:
        changed[mender.lines.histories[0]] = beyond_ascii
        opening, closing = (
            frozenset(() if end.isascii() else changed) for end in (data[:first_end], data[last_start:])
        )
    else:
        edits = mender.lines.edits(data)
        changes = [
            edit._replace(text=edit.text.replace(LOST, "\ufffd"))
            for edit in edits
            if edit.history != AS_IT_STANDS
        ]
        text = applied(data, changes).decode(errors="surrogateescape")
        changed.update(_histories_by_line(data, changes))
        opening = frozenset(edit.history for edit in changes if edit.history and edit.start < first_end)
        closing = frozenset(edit.history for edit in changes if edit.history and edit.start >= last_start)
    if beyond_ascii:
        leads.look_at(data, text, edits, is_aligned=mender.starts_evidently(number))
    codes = Counter(Code(edit.cause) for edit in mender.joined(number).made if not edit.goes_on)
    codes[Code.STRAY_BOM] = len(JOINING_BOM.findall(text)) if "\ufeff" in text else 0
    codes[Code.REPLACEMENT_CHARACTER] = sum(LOST in edit.text for edit in mender.joined(number).made)
    codes[Code.DOUBLED_CR] = text.count("\r\r\n")
    is_last = number + 1 == mender.document.page_count
    ending = (mender.data(number) or mender.data(max(number - 1, 0)))[-1:] if is_last else b""
    has_open_line = ending not in (b"", b"\r", b"\n")
    doubts = (
        [edit for edit in mender.mended(number).made if edit.is_doubtful]
        if any(edit.is_doubtful for edit in edits)
        else []
    )
    rest, cuts = (text, 0) if is_flawless(text) else CUT.subn("", text)
    gone = [edit for edit in edits if LOST in edit.text]
    unread = [edit for edit in gone if not (edit.history and edit.history.is_mojibake)]
    invalid = 0 if is_flawless(rest) else len(re.findall("[\udc80-\udcff]", rest))
    return Trial(
        tally_text(text).line_ends + has_open_line,
        beyond_ascii,
        +changed,
        max(beyond_ascii - changed.total(), 0),
        +codes,
        cuts,
        len(gone) - len(unread),
        invalid + sum(edit.end - edit.start for edit in unread),
        len(doubts),
        doubts,
        [],
        opening,
        closing,
    )


def _histories_by_line(data: bytes, edits: list[Edit]) -> Iterator[History]:
    ends: dict[History, int] = {}
    for edit in edits:
        if edit.history and edit.start >= ends.get(edit.history, 0):
            line = _NON_ASCII_LINE.search(data, edit.start)
            ends[edit.history] = line.end() if line else len(data)
            yield edit.history
