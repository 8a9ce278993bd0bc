"""A repair tried on some pages: what it does there, and which lines it leaves unlike ordinary text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from mojiscope.charsets.table import UTF8
from mojiscope.codes import Code
from mojiscope.diagnose.sample import Lead, Leads, Result
from mojiscope.document.pages import BLOCK_PAGES, STRETCH_PAGES, split
from mojiscope.history.mender import Mender
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.history.pieces import LOST, Edit, applied, as_utf8
from mojiscope.history.undo import CUT, is_flawless, undo
from mojiscope.rules.controls import JOINING_BOM
from mojiscope.system.parallel import ordered_map
from mojiscope.unicode.bulk import vectors_are_ready_for
lazy from mojiscope.unicode.gist import gist_of
lazy from mojiscope.unicode.vector import count_high_lines, count_newlines

_MOST_DOUBTS = 20
_NON_ASCII_LINE = re.compile(rb"[\x80-\xff][^\r\n]*")
_LINE_END = re.compile(rb"[\r\n]")
_MARKS = b"\n" * 0x80 + b"x" * 0x80
_WITHIN_A_LINE = bytes(range(0x80)).translate(None, b"\r\n")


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

    def then(self, later: Trial) -> Trial:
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
    mender: Mender,
    pages: Sequence[int],
    progress: Callable[[int], None] = lambda done: None,
    *,
    wants_ordinary: bool = False,
) -> Trial:
    """With `wants_ordinary`, its leads include some lines that are not odd."""
    leads = Leads(wants_ordinary=wants_ordinary)  # each process has its own

    def on_stretch(numbers: Sequence[int]) -> Trial:
        leads.found = []
        trials = (trial for block in _blocks(numbers) for trial in _on_block(mender, block, leads))
        return reduce(Trial.then, trials)._replace(leads=leads.found)

    total = NO_TRIAL
    stretches = [pages[first : first + STRETCH_PAGES] for first in range(0, len(pages), STRETCH_PAGES)]
    with closing(ordered_map(on_stretch, stretches)) as trials:
        for numbers, trial in zip(stretches, trials, strict=True):
            total = trial if total is NO_TRIAL else total.then(trial)
            progress(mender.document.page_start(numbers[-1] + 1))
    return total


def _blocks(numbers: Sequence[int]) -> Iterator[range]:
    """The pages, with those that follow each other together."""
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        together = [number for _, number in run]
        yield from split(range(together[0], together[-1] + 1), BLOCK_PAGES)


def _on_block(mender: Mender, pages: range, leads: Leads) -> Iterator[Trial]:
    """All at once, where that gives what its pages would."""
    if len(pages) > 1 and mender.is_plain(block := mender.document.block(pages)):
        data = as_utf8(block)
        if not (result := _by_one_history(mender, data)) and (sparse := mender.sparse_edits(block)):
            result = _by_edits(data, sparse.edits)
        if result:
            doubts = [edit.moved(block.start) for edit in result.edits or () if edit.is_doubtful]
            trial = _on_lines(mender, data, result, leads, is_aligned=True)
            lines = trial.lines + _has_open_line(mender, pages[-1])
            yield trial._replace(lines=lines, doubt_count=len(doubts), doubts=doubts[:_MOST_DOUBTS])
            return
    yield from (_on_page(mender, number, leads) for number in pages)


def _on_page(mender: Mender, number: int, leads: Leads) -> Trial:
    data = mender.unescaped(mender.window(number))
    result = _by_one_history(mender, data) or _by_edits(data, mender.lines.edits(data))
    trial = _on_lines(mender, data, result, leads, is_aligned=mender.starts_evidently(number))
    joined = mender.joined(number).made
    codes = Counter(Code(edit.cause) for edit in joined if not edit.goes_on)
    codes[Code.REPLACEMENT_CHARACTER] = sum(LOST in edit.text for edit in joined)
    is_in_doubt = any(edit.is_doubtful for edit in result.edits or ())
    doubts = [edit for edit in mender.mended(number).made if edit.is_doubtful] if is_in_doubt else []
    return trial._replace(
        lines=trial.lines + _has_open_line(mender, number),
        codes=trial.codes + codes,
        doubt_count=len(doubts),
        doubts=doubts[:_MOST_DOUBTS],
    )


def _has_open_line(mender: Mender, number: int) -> bool:
    """Whether this is the last page, and the file ends with no line end."""
    if number + 1 < mender.document.page_count:
        return False
    return (mender.data(number) or mender.data(max(number - 1, 0)))[-1:] not in (b"", b"\r", b"\n")


def _by_one_history(mender: Mender, data: bytes) -> Result | None:
    """None unless the file has one history, and that explains all of the data."""
    lines, history = mender.lines, mender.lines.histories[0]
    has_plain_ascii = history.is_self_evident and (
        history.saved_as is UTF8 or history.saved_as.is_single_byte
    )
    part = _without_long_ascii(data) if has_plain_ascii and len(lines.histories) == 1 else data
    if (gist := lines.whole_text(part)) is None:
        return None
    return Result(gist, lambda: gist if part is data else undo(data, history), None)


def _by_edits(data: bytes, edits: list[Edit]) -> Result:
    changes = (
        edit._replace(text=edit.text.replace(LOST, "\ufffd")) if LOST in edit.text else edit
        for edit in edits
        if edit.history != AS_IT_STANDS
    )
    part = _without_long_ascii(whole := applied(data, changes))
    gist = part.decode(errors="surrogateescape")
    return Result(gist, lambda: gist if part is whole else whole.decode(errors="surrogateescape"), edits)


def _without_long_ascii(data: bytes) -> bytes:
    if not vectors_are_ready_for(data):
        return data
    return gist_of(data).data


def _on_lines(mender: Mender, data: bytes, result: Result, leads: Leads, *, is_aligned: bool) -> Trial:
    line_ends, beyond_ascii = _line_counts(data)
    first_end = found.start() if (found := _LINE_END.search(data)) else len(data)
    last_start = data.rfind(b"\n") + 1
    last_start = data.rfind(b"\r", last_start) + 1 or last_start
    changed, invalid, cuts = Counter[History](), 0, 0
    text, edits = result.gist, result.edits or []
    if result.edits is None:
        changed[mender.lines.histories[0]] = beyond_ascii
        opening, closing = (
            frozenset(() if end.isascii() else changed) for end in (data[:first_end], data[last_start:])
        )
    else:
        changes = [edit for edit in edits if edit.history != AS_IT_STANDS]
        changed.update(_histories_by_line(data, changes))
        opening = frozenset(edit.history for edit in changes if edit.history and edit.start < first_end)
        closing = frozenset(edit.history for edit in changes if edit.history and edit.start >= last_start)
        if not is_flawless(text):
            rest, cuts = CUT.subn("", text)
            invalid = len(rest.encode(errors="surrogateescape")) - len(rest.encode(errors="ignore"))
    if beyond_ascii:
        leads.look_at(data, result, is_aligned=is_aligned)
    codes = Counter[Code]()
    codes[Code.STRAY_BOM] = len(JOINING_BOM.findall(text)) if "\ufeff" in text else 0
    codes[Code.DOUBLED_CR] = data.count(b"\r\r\n") if b"\r" in data else 0
    gone = [edit for edit in edits if LOST in edit.text]
    unread = [edit for edit in gone if not (edit.history and edit.history.is_mojibake)]
    return NO_TRIAL._replace(
        lines=line_ends,
        lines_beyond_ascii=beyond_ascii,
        changed_lines=+changed,
        kept_lines=max(beyond_ascii - changed.total(), 0),
        codes=+codes,
        cuts=cuts,
        lost=len(gone) - len(unread),
        unexplained=invalid + sum(edit.end - edit.start for edit in unread),
        opening=opening,
        closing=closing,
    )


def _line_counts(data: bytes) -> tuple[int, int]:
    """Of line ends, and of lines with a byte beyond ASCII."""
    if vectors_are_ready_for(data):
        return sum(count_newlines(data)), count_high_lines(data)
    marks = data.translate(_MARKS, _WITHIN_A_LINE)
    pairs = data.count(b"\r\n") if b"\r" in data else 0
    return marks.count(b"\n") - pairs, marks.count(b"x\n") + marks.endswith(b"x")


def _histories_by_line(data: bytes, edits: list[Edit]) -> Iterator[History]:
    ends: dict[History, int] = {}
    for edit in edits:
        if edit.history and edit.start >= ends.get(edit.history, 0):
            line = _NON_ASCII_LINE.search(data, edit.start)
            ends[edit.history] = line.end() if line else len(data)
            yield edit.history
