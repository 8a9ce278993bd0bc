"""`E`: give the cursor's line, or the selection, an encoding of its own."""

from functools import lru_cache

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import Charset
from mojiscope.conversion.decisions import Read, overlap
from mojiscope.conversion.settings import Settings
from mojiscope.tui.model.deciding import line_here
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit
from mojiscope.tui.screens.charset_list import CharsetList, Option
from mojiscope.tui.text.pictures import marked_text
from mojiscope.tui.text.rows import Row
from mojiscope.tui.widgets.panes.desk import Desk
lazy from mojiscope.diagnose.replacements import likely_readings

_SAMPLE, _SHOWN, _LEAD = 2048, 160, 12  # bytes
_MOST_SUGGESTED = 6


class ReadLineAs(CharsetList):
    needs_preview = True

    def __init__(self, desk: Desk) -> None:
        session = desk.session
        self._span = span = line_here(session)
        self.heading = "Read the selection as" if session.selection else "Read this line as"
        self._data = session.source.read(span.start, min(span.stop, span.start + _SAMPLE))
        self._likely: Inquiry[list[Charset]] = Inquiry(session.start_fallible_job)
        self._is_suggested = False
        self._text_in = lru_cache(None)(self._read_in)
        own = (one for one in session.state.settings.plan.decisions if isinstance(one, Read))
        self._earlier = [one for one in own if overlap(one, Read(span.start, len(span), one.charset))]
        super().__init__(desk, Choice(self._earlier[0].charset) if self._earlier else None)

    def closing(self) -> None:
        self._likely.drop()

    def is_ready_for(self, key: str) -> bool:
        return key not in ("down", "enter") or self._is_suggested or bool(self.typed or self._earlier)

    def _rank(self, emit: Emit[list[Charset]]) -> None:
        emit(likely_readings(self._data)[:_MOST_SUGGESTED])

    def leading(self) -> list[Option]:
        likely = self._likely.ask(None, self._rank) or []
        return [
            Option("as the rest", None, "no encoding of its own"),
            *(Option(charset.name, Choice(charset), "", True) for charset in likely),
        ]

    def fill(self, width: int, room: int) -> None:
        if not (self._is_suggested or self.typed or self._earlier) and len(self.leading()) > 1:
            self._is_suggested = True
            if not self.listing.index:
                self.listing.take(self.options(), 1)
                self.moved()
        super().fill(width, room)

    def _read_in(self, charset: Charset) -> Row:
        """From a little before the first byte on which encodings differ."""
        telling = next((place for place, byte in enumerate(self._data) if byte > 0x7F), 0)
        start = max(telling - _LEAD, 0) if charset.extends_ascii else 0
        return marked_text(decoder_for(charset).decode(self._data[start : start + _SHOWN]), self.ascii_only)

    def cells_of(self, option: Option) -> list[Row]:
        name, about = super().cells_of(option)
        return [name, self._text_in(option.choice.charset) if option.choice else about]

    def settings_with(self, choice: Choice | None) -> Settings:
        plan, span = self.settings_before.plan, self._span
        read = Read(span.start, len(span), choice.charset if choice else self.session.document.charset)
        # Made and taken back, it leaves the rest of a longer span as it was.
        plan = plan.with_decision(read)
        return self.settings_before.with_plan(plan if choice else plan.without([read]))

    def keep(self, settings: Settings) -> None:
        super().keep(settings)
        self.session.update(anchor=None, preview=True)
