"""`e`: the encoding to read the file in, suggestions first."""

from mojiscope.charsets.aliases import Choice
from mojiscope.convert.settings import Settings
from mojiscope.tui.screens.charset_list import CharsetList, Option
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.text.rows import Row, wrap


class ReadAs(CharsetList):
    title = "Read as"

    def __init__(self, host: Host) -> None:
        host.session.ask_for_suggestions()
        self._suggestions = host.session.suggestions
        super().__init__(host, host.session.state.settings.source)

    def leading(self) -> list[Option]:
        candidates = self._suggestions.candidates if self._suggestions else []
        suggested = [
            Option(c.charset.name, Choice(c.charset), f"{n}. {c.sample}", True)
            for n, c in enumerate(candidates, 1)
        ]
        return [Option("automatic", None, "by the BOM, else UTF-8"), *suggested]

    def settings_with(self, choice: Choice | None) -> Settings:
        # With no BOM to give a byte order, "utf-16" is on its way to "utf-16le".
        return self.before._replace(source=choice and Choice(choice.charset))

    def body(self, width: int, room: int) -> list[Row]:
        if self._suggestions is not self.session.suggestions:
            # They arrive above the highlight, which must stay on its encoding.
            before, self._suggestions = self.current, self.session.suggestions
            self.picker.index = next(
                (n for n, option in enumerate(self.items()) if before and option.name == before.name), 0
            )
        return super().body(width, room - 2) + (wrap(self._evidence(), width) + [[]] * 2)[:2]

    def _evidence(self) -> Row:
        if not self._suggestions:
            return [("Checking which readings fit the whole file…", "dim")]
        option, candidates = self.current, self._suggestions.candidates
        for number, candidate in enumerate(candidates):
            if (
                option
                and option.choice
                and option.choice.charset in (candidate.charset, *candidate.same_text)
            ):
                row: Row = [(f"Suggestion {number + 1}: ", "good"), (f"{candidate.reason}. ", "")]
                if differs := candidate.differs:
                    theirs = candidates[number + 1].charset.name
                    row.append(
                        (
                            f"At offset {differs.offset} it has {differs.here}, {theirs} has {differs.there}. ",
                            "",
                        )
                    )
                if candidate.same_text:
                    row.append(
                        (
                            f"Same text: {', '.join(charset.name for charset in candidate.same_text[:3])}.",
                            "dim",
                        )
                    )
                return row
        return [(self._suggestions.verdict.sentence, "dim")]


def open_dialog(host: Host) -> Dialog:
    return ReadAs(host)
