"""`e`: the encoding to read the file in, suggestions first."""

from mojiscope.charsets.aliases import Choice
from mojiscope.conversion.settings import Settings
from mojiscope.tui.screens.charset_list import CharsetList, Option
from mojiscope.tui.text.rows import Row
from mojiscope.tui.widgets.panes.desk import Desk


class ReadAs(CharsetList):
    heading = "Read as"
    evidence_rows = 2

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, desk.session.state.settings.source)

    def is_ready_for(self, key: str) -> bool:
        return key != "down" or not self.session.is_small or self.session.has_suggestions

    def leading(self) -> list[Option]:
        suggestions = self.session.suggestions()
        suggested = [
            Option(c.charset.name, Choice(c.charset), f"{n}. {c.sample}", True)
            for n, c in enumerate(suggestions.candidates if suggestions else [], 1)
        ]
        return [Option("automatic", None, "by the BOM, else UTF-8"), *suggested]

    def settings_with(self, choice: Choice | None) -> Settings:
        # With no BOM to give a byte order, "utf-16" is on its way to "utf-16le".
        return self.settings_before._replace(source=choice and Choice(choice.charset))

    def evidence(self) -> Row:
        if not (suggestions := self.session.suggestions()):
            return [("Checking which readings fit the whole file…", "dim")]
        option, candidates = self.listing.current, suggestions.candidates
        charset = option.choice.charset if option and option.choice else None
        for number, candidate in enumerate(candidates):
            if charset in (candidate.charset, *candidate.same_text):
                row: Row = [(f"Suggestion {number + 1}: ", "good"), (f"{candidate.reason}. ", "")]
                if differs := candidate.differs:
                    theirs = f"{candidates[number + 1].charset.name} has {differs.there}"
                    row.append((f"At offset {differs.offset} it has {differs.here}, {theirs}. ", ""))
                if candidate.same_text:
                    row.append(
                        (f"Same text: {', '.join(one.name for one in candidate.same_text[:3])}.", "dim")
                    )
                return row
        return [(suggestions.verdict.sentence, "dim")]
