"""`c`: the bytes at the cursor read several ways, and the text written as each and read as each."""

import locale
from functools import lru_cache
from typing import NamedTuple

from mojiscope.charsets import aliases
from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.encoder import Encoder
from mojiscope.charsets.table import ASCII, UTF8, UTF16BE, UTF16LE, WINDOWS_1252, Charset
from mojiscope.document.pages import Document
from mojiscope.errors import Problem
from mojiscope.rules.facts import Facts
from mojiscope.scan.examine import Examiner
from mojiscope.scan.scanner import build_index
from mojiscope.tui.model.jobs import Emit, Job
from mojiscope.tui.model.state import after
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.text.pictures import in_column, in_text
from mojiscope.tui.text.rows import Row, fit, tabs, wrap

_VIEWS = ("readings", "written and read")
_GUTTER, _EXCERPT = 4, 48


def _count_in_words(count: int | None) -> Row:
    if count is None:
        return [("…", "dim")]
    short = f"{count / 1e6:.0f}M" if count >= 1e6 else f"{count / 1e3:.0f}k" if count >= 1e3 else str(count)
    return [(f"{short} err", "bad")] if count else [("0 err", "good")]


class _ErrorCount(NamedTuple):
    charset: Charset
    invalid: int


class Compare(Dialog):
    title = "Compare"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._view, self._chosen = _VIEWS[0], self.session.document.charset
        self._errors: dict[Charset, int] = {}
        self._counting: Job | None = None
        self._units = lru_cache(32)(self._read)
        self.session.ask_for_suggestions()

    def on_close(self) -> None:
        if self._counting:
            self._counting.cancel()

    def _charsets(self) -> list[Charset]:
        session, system = self.session, aliases.find(locale.getencoding())
        suggested = (
            [candidate.charset for candidate in session.suggestions.candidates[:3]]
            if session.suggestions
            else []
        )
        listed = [
            session.document.charset,
            UTF8,
            WINDOWS_1252,
            *suggested[:1],
            UTF16LE,
            UTF16BE,
            ASCII,
            system and system.charset,
        ]
        return [charset for charset in dict.fromkeys([*listed, *suggested]) if charset]

    def _count_errors(self) -> None:
        missing = [charset for charset in self._charsets() if charset not in self._errors]

        def work(emit: Emit[_ErrorCount]) -> None:
            for charset in missing:
                facts = Facts(Document(self.session.source, Choice(charset)))
                index = build_index(Examiner(facts, frozenset()), lines=False)
                emit(_ErrorCount(charset, index.total.invalid))

        def receive(count: _ErrorCount) -> None:
            self._errors[count.charset] = count.invalid

        if missing and not (self._counting and self._counting.is_running) and not self.session.file_change:
            self._counting = self.session.start_job(work, receive)

    def _read(self, charset: Charset, start: int, end: int) -> dict[int, str]:
        """By offset, the text of each unit that starts there."""
        document = Document(self.session.source, Choice(charset))
        block = document.block(range(document.page_number(start), document.page_number(end) + 1))
        found = {block.start + at: text for at, _, text in block.units() if start <= block.start + at < end}
        return found | ({0: "\ufeff"} if document.start and not start else {})

    def note(self) -> Row:
        return tabs(_VIEWS, self._view)

    def body(self, width: int, room: int) -> list[Row]:
        return self._readings(width, min(room, 26)) if self._view == _VIEWS[0] else self._grid(width)

    def _readings(self, width: int, room: int) -> list[Row]:
        self._count_errors()
        cell, charsets = self.session.cell, self._charsets()
        self._chosen = self._chosen if self._chosen in charsets else charsets[0]
        widths = {charset: max(len(charset.name), 8) + 1 for charset in charsets}
        while (
            _GUTTER + sum(widths[c] for c in charsets[: charsets.index(self._chosen) + 1]) > width
            and len(charsets) > 1
        ):
            charsets.pop(0)
        while _GUTTER + sum(widths[c] for c in charsets) > width and len(charsets) > 1:
            charsets.pop()
        start = max((cell.start if cell else 0) - 2, 0)
        span = start, start + 4 * _EXCERPT
        current = self._units(self.session.document.charset, *span)

        def across(label: Row, cells: list[Row]) -> Row:
            return fit(label, _GUTTER) + [
                part for c, row in zip(charsets, cells, strict=True) for part in fit(row, widths[c])
            ]

        rows = [
            across([], [[(c.name, "cursor" if c == self._chosen else "title")] for c in charsets]),
            across([], [_count_in_words(self._errors.get(c)) for c in charsets]),
        ]
        for offset, byte in enumerate(self.session.source.read(start, start + room - 4), start):
            label: Row = [(f"{byte:02X}", "cursor" if offset == self.session.state.cursor else "dim")]
            rows.append(
                across(
                    label,
                    [self._unit(self._units(c, *span).get(offset), current.get(offset)) for c in charsets],
                )
            )
        text = "".join(self._units(self._chosen, *span).values())
        return [*rows, [], [(f"{self._chosen.name}: ", "key"), *self._drawn(text[: width * 2])]]

    def _unit(self, text: str | None, current: str | None) -> Row:
        if not text:
            return [("┆", "dim")]
        if is_mark(text):
            return [("✗ error", "bad")]
        differs = text != current
        picture = in_column(text[0], self.host.ascii_only)
        return [
            (picture, "lead" if differs else ""),
            (f"{'*' if differs else ' '}{ord(text[0]):04X}", "lead" if differs else "dim"),
        ]

    def _drawn(self, text: str) -> Row:
        return [("✗", "error") if is_mark(c) else (in_text(c, self.host.ascii_only), "") for c in text]

    def _excerpt(self) -> str:
        """The selection, or the cursor's line from a little before it."""
        session, cursor = self.session, self.session.state.cursor
        span = session.selection[: 4 * _EXCERPT] or range(
            max(cursor - _EXCERPT // 3, session.document.start), cursor + 4 * _EXCERPT
        )
        text = ""
        for cell in session.survey.pages.between(span.start, span.stop):
            if cell.text not in ("\r", "\n"):
                text += "\ufffd" if cell.style == "error" else cell.text
            elif cell.start >= cursor and text:
                break
            else:
                text = ""
        return text[:_EXCERPT]

    def _grid(self, width: int) -> list[Row]:
        source = self.session.document.charset
        target = self.session.state.settings.plan.charset_for(source)
        pair = (source, target) if source != target else (WINDOWS_1252, UTF8)
        text, label_width = (
            self._excerpt(),
            max(len("written as"), *(len(charset.name) for charset in pair)) + 2,
        )
        column = (width - label_width) // 2
        rows: list[Row] = [[("The text ", "dim"), *self._drawn(text)], []]
        rows.append(
            fit([("written as", "dim")], label_width)
            + [p for c in pair for p in fit([("read as ", "dim"), (c.name, "title")], column)]
        )
        for written in pair:
            data = Encoder(written, "replace").encode(text)[0]
            cells = []
            for read in pair:
                back = decoder_for(read).decode(data)
                verdict = ("the same", "good") if back == text else ("changed", "bad")
                drawn = self._drawn(back)
                cells.append([*[*wrap(drawn, column - 2), []][:2], [verdict], []])
            for y, (left, right) in enumerate(zip(*cells, strict=True)):
                rows.append(
                    fit([(written.name if y == 0 else "", "title")], label_width) + fit(left, column) + right
                )
        return rows[:-1]

    def keys(self) -> list[tuple[str, str]]:
        if self._view != _VIEWS[0]:
            return [("Tab", "readings"), ("Esc", "close")]
        return [
            ("←→", "reading"),
            ("↑↓", "byte"),
            ("Enter", "adopt"),
            ("Tab", "grid"),
            ("Esc", "close"),
            ("*", "differs"),
        ]

    def press(self, key: str) -> None:
        session, charsets = self.session, self._charsets()
        key = {"j": "down", "k": "up", "h": "left", "l": "right"}.get(key, key)
        if key in ("tab", "shift+tab"):
            self._view = after(self._view, _VIEWS)
        elif key in ("left", "right"):
            self._chosen = after(self._chosen, tuple(charsets), 1 if key == "right" else -1)
        elif key in ("up", "down"):
            session.update(cursor=session.state.cursor + (1 if key == "down" else -1))
        elif key in ("enter", "q", "c"):
            if key == "enter" and self._view == _VIEWS[0] and self._chosen != session.document.charset:
                session.change(session.state.settings._replace(source=Choice(self._chosen)))
            self.host.close()


def open_dialog(host: Host) -> Dialog:
    if not host.session.source.size:
        raise Problem("there are no bytes to compare; s opens the scratchpad")
    return Compare(host)
