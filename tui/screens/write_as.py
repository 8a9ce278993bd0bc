"""`t`: the encoding to write, each with what it lacks of this text."""

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.table import CHARSETS, Charset
from mojiscope.conversion.policies import OnInvalid
from mojiscope.conversion.settings import Settings
from mojiscope.tui.model.inquiry import Inquiry
from mojiscope.tui.model.jobs import Emit
from mojiscope.tui.screens.charset_list import CharsetList, Option
from mojiscope.tui.text.pictures import in_text
from mojiscope.tui.text.rows import Row
from mojiscope.tui.widgets.listings import Column
from mojiscope.tui.widgets.panes.desk import Desk
lazy from mojiscope.charsets.encoder import Encoder
lazy from mojiscope.conversion.plan import Plan

_MOST_SHOWN = 4
# For each encoding, how many characters it lacks, and the first few.
Lacks = dict[Charset, tuple[int, list[str]]]


class WriteAs(CharsetList):
    heading = "Write as"
    needs_preview = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, desk.session.state.settings.plan.target)
        self._lacks: Inquiry[Lacks] = Inquiry(self.session.start_fallible_job)

    def closing(self) -> None:
        self._lacks.drop()

    def leading(self) -> list[Option]:
        return [Option("same", None, "the source's encoding, with its bytes and BOM kept")]

    def settings_with(self, choice: Choice | None) -> Settings:
        return self.settings_before.with_plan(self.settings_before.plan._replace(target=choice))

    def _find_lacks(self, emit: Emit[Lacks]) -> None:
        plan = self.settings_before.plan._replace(
            target=Plan().target, invalid=OnInvalid.SKIP, declaration=None
        )
        characters = set[str]()
        for text in self.session.dry_run.converter_for_job(plan, lambda done: None).read_back():
            characters.update(text if not text.isascii() else ())
        text, lacks = " ".join(sorted(characters)), Lacks()
        for charset in CHARSETS.values():
            lost = Encoder(charset, "skip").encode(text)[1]
            lacks[charset] = len(lost), list(lost)[:_MOST_SHOWN]
        emit(lacks)

    def columns(self) -> list[Column]:
        name, about = super().columns()
        return [name, Column("Lacks", 21), about]

    def cells_of(self, option: Option) -> list[Row]:
        name, about = super().cells_of(option)
        lacks = self._lacks.ask(None, self._find_lacks)
        if not lacks:
            return [name, [], about]
        count, first = lacks[option.choice.charset if option.choice else self.session.document.charset]
        shown = " ".join(in_text(character, self.ascii_only) for character in first)
        more = f" +{count - len(first):,}" if count > len(first) else ""
        return [
            name,
            [(f"lacks {shown}{more}", "caution") if count else ("holds every character", "good")],
            about,
        ]
