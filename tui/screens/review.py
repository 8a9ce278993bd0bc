"""`w`: what would be written, and the write itself."""

import os
from typing import Any

from mojiscope.core.characters import plural
from mojiscope.core.convert import output
from mojiscope.core.convert.losses import Loss, describe_loss, grouped
from mojiscope.core.convert.run import Outcome
from mojiscope.core.convert.summary import caution, changes_made, lossless_alternatives
from mojiscope.core.errors import Problem
from mojiscope.tui import wording
from mojiscope.tui.glyphs import path_word, size_in_words
from mojiscope.tui.jobs import Emit, Job
from mojiscope.tui.rows import Row, bar, wrap
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.widgets import Field, Picker

_LABEL = 10
_WAYS = {"--normalize nfc": "x to normalize to nfc", "--bom add": "b to add a BOM"}


def _identity(path: str) -> int | None:
    return os.stat(path).st_ino if os.path.exists(path) else None


class Review(Dialog):
    title = "Review, then write"
    needs_preview = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        source, self._converter = self.session.source, self.session.converter()
        name = output.proposed_name(source.name, self._converter.target)
        self._field = Field(os.path.join(os.path.dirname(source.path or ""), name))
        self._picker, self._list_top = Picker(), 0
        self._asks_to_replace = False
        self._writing: Job | None = None
        self._progress = 0.0
        self._before: int | None = None  # the file at the path when the write began
        self._listed: list[tuple[Loss, int]] = []
        self._alternatives: list[str] | None = None

    @property
    def _path(self) -> str:
        return os.path.expanduser(self._field.text)

    @property
    def _outcome(self) -> Outcome | None:
        return trial if isinstance(trial := self.session.trial, Outcome) else None

    def command(self) -> str:
        source, choice = self.session.source, self.session.state.settings.source
        words = ["mojiscope", "convert", *(["-f", self.session.document.charset.name] if choice else [])]
        words += [*self._converter.plan.options(), "-o", path_word(self._path)]
        return " ".join([*words, *["--force"] * self._asks_to_replace, path_word(source.path or "-")])

    def _facts(self) -> list[tuple[str, Row]]:
        session, plan, outcome = self.session, self._converter.plan, self._outcome
        document, trial = session.document, session.trial
        to = f" · {wording.bom_in_words(plan, document)} · {wording.newlines_in_words(plan)}"
        facts: list[tuple[str, Row]] = [
            ("From", [(document.charset.name, "title"), (f" ({document.reading.reason})", "")]),
            ("To", [(self._converter.target.name, "title"), (to, "")]),
        ]
        if isinstance(trial, Problem):
            return [*facts, ("Stopped", [(str(trial), "bad")])]
        if not outcome:
            return [
                *facts,
                (
                    "Size",
                    [("checking the whole file ", "dim"), *bar(trial if isinstance(trial, float) else 0)],
                ),
            ]
        if objection := outcome.objection:
            facts.append(("Stopped", [(objection.sentence, "bad")]))
            if not outcome.output_bytes:
                return facts
        sizes = f"{document.size:,} → {plural(outcome.output_bytes, 'byte')}"
        facts.append(("Size", [(f"{sizes}, {plural(outcome.code_points, 'code point')}", "")]))
        if changes := changes_made(outcome, plan):
            facts.append(("Changes", [(", ".join(changes), "")]))
        if warning := caution(self._converter):
            facts.append(("Caution", [(warning.sentence, "warning")]))
        if session.is_arriving:
            facts.append(
                ("Caution", [("The pipe is still open: only what has arrived is written.", "warning")])
            )
        return [*facts, ("Losses", self._loss_summary(outcome))]

    def _loss_summary(self, outcome: Outcome) -> Row:
        if not outcome.loss_count:
            return [("none", "good")]
        listed = (
            f", the first {len(outcome.losses):,} listed" if len(outcome.losses) < outcome.loss_count else ""
        )
        row = [(f"{outcome.loss_count:,}{listed}. ", "bad")]
        if not outcome.stopped_by_losses:
            return [*row, ("The policies set with x allow them.", "")]
        if outcome.lost_total and self._alternatives is None:
            self._alternatives = lossless_alternatives(self._converter, outcome)
        ways = [_WAYS.get(option) or f"t for {option.split()[1]}" for option in self._alternatives or []]
        ways.append("x for repairs and policies")
        return [*row, (f"They stop the write. Press Esc, then {', or '.join(ways)}.", "")]

    def _losses(self) -> list[tuple[Loss, int]]:
        """The first of each kind with its count, and then the repeats with none."""
        if self._outcome and not self._listed:
            groups, lost = grouped(self._outcome.losses), self._outcome.lost
            self._listed = [(group[0], max(lost[group[0].character or ""], len(group))) for group in groups]
            repeats = sorted((loss for group in groups for loss in group[1:]), key=lambda loss: loss.offset)
            self._listed += [(loss, 0) for loss in repeats]
        return self._listed

    def _loss_row(self, number: int) -> Row:
        loss, count = self._losses()[number]
        what = describe_loss(loss, self.session.document.charset, self._converter.target)
        where, times = f"{loss.position.line}:{loss.position.column}", f"×{count:,}" if count else "again"
        return [
            (f"{where:>9} ", ""),
            (f"{times:<5} ", "title" if count else "dim"),
            (f"{loss.kind} ", "bad"),
            (what, ""),
        ]

    def body(self, width: int, room: int) -> list[Row]:
        def labelled(label: str, row: Row) -> list[Row]:
            return wrap([(f"{label:<{_LABEL}}", "dim"), *row], width, _LABEL)

        top = [line for label, row in self._facts() for line in labelled(label, row)]
        is_from_file = self.session.source.path or self.session.source.name == "-"
        bottom = labelled("Command", [(self.command(), "")]) if is_from_file else []
        bottom.append(self._field.draw(f"{'File':<{_LABEL - 1}}", width))
        if self._writing:
            bottom.append([(f"{'Writing':<{_LABEL}}", "dim"), *bar(self._progress)])
        elif self._asks_to_replace:
            bottom.append(
                [("That file exists. Replace it? ", "bad"), ("y", "key"), (" or ", ""), ("n", "key")]
            )
        losses, self._list_top = self._outcome.losses if self._outcome else [], len(top)
        if losses and (height := min(len(losses), room - len(top) - len(bottom), max(room // 3, 4))) > 0:
            top += self._picker.draw(len(losses), self._loss_row, width, height)
        return top[: max(room - len(bottom), 0)] + bottom[-room:]

    def keys(self) -> list[tuple[str, str]]:
        outcome = self._outcome
        if self._writing:
            return [("Esc", "cancel, leaving nothing behind")]
        if outcome and outcome.objection:
            remedy = outcome.objection.remedy
            return [*([("Enter", wording.remedy_in_words(remedy))] if remedy else []), ("Esc", "close")]
        if isinstance(self.session.trial, Problem):
            return [("Esc", "close"), *([("then R", "reloads")] if self.session.source.change() else [])]
        if outcome and outcome.stopped_by_losses:
            return [("↑↓", "choose a loss"), ("Enter", "go to it"), ("Esc", "close")]
        losses = [("↑↓ Tab", "go to a loss")] if outcome and outcome.losses else []
        return [
            ("Enter", "write"),
            *losses,
            ("type", "rename"),
            ("Ctrl+Y", "copy command"),
            ("Esc", "cancel"),
        ]

    def paste(self, text: str) -> None:
        if not (self._writing or self._asks_to_replace):
            self._field.insert(text.strip("\r\n"))

    def click(self, row: int) -> None:
        if (
            self._outcome
            and not self._writing
            and self._picker.click(row - self._list_top, len(self._outcome.losses))
        ):
            self.session.update(cursor=self._losses()[self._picker.index][0].offset)

    def press(self, key: str) -> None:
        outcome = self._outcome
        if self._writing:
            return
        if self._asks_to_replace:
            self._asks_to_replace = False
            if key in ("y", "Y"):
                self._write(replace=True)
        elif key == "enter" and outcome and outcome.objection:
            if remedy := outcome.objection.remedy:
                self.session.change(self.session.state.settings.with_remedy(remedy))
                self.host.perform("review")
        elif outcome and outcome.losses and (key == "tab" or (key == "enter" and outcome.stopped_by_losses)):
            self._go_to_loss(self._losses()[self._picker.index][0])
        elif key == "enter":
            self._write(replace=False)
        elif key == "ctrl+y":
            self.host.copy_to_clipboard(self.command())
        elif outcome and outcome.losses and self._picker.press(key, len(outcome.losses)):
            self.session.update(cursor=self._losses()[self._picker.index][0].offset)
        else:
            self._field.press(key)

    def _go_to_loss(self, loss: Loss) -> None:
        what = describe_loss(loss, self.session.document.charset, self._converter.target)
        self.session.update(cursor=loss.offset, preview=True)
        self.session.say(f"Nothing written: {what}. x sets repairs and policies.", "bad")
        self.host.close()

    def _write(self, *, replace: bool) -> None:
        path, session = self._path, self.session
        if not path or "\0" in path:
            raise Problem("type a name for the new file")
        try:
            existing = output.check_destination(path, session.source, replace=replace)
        except output.Exists:
            self._asks_to_replace = True
            return
        if existing and not os.path.isfile(path):
            raise Problem(f"{path} is not a regular file; choose another name")
        if change := session.source.change():
            raise Problem(f"the source {change} since it was opened; press Esc, then R to reload")

        def work(emit: Emit) -> None:
            emit(
                output.write_file(self._converter, path, replace=replace, progress=session.progress_to(emit))
            )

        self._before, self._progress = _identity(path), 0.0
        self._writing = session.start_job(work, self._receive, self._ended, handles_problems=True)

    def _receive(self, message: Any) -> None:
        if isinstance(message, float):
            self._progress = message
            return
        self._writing = None
        if isinstance(message, Problem):
            self.problem = str(message)
        elif not message.is_refused:
            self.session.say(
                f"Wrote {self._path}: {size_in_words(message.output_bytes)}. The source is unchanged.", "good"
            )
            self.host.close()
        elif message.stopped_by_losses and message.losses:
            self._go_to_loss(message.losses[0])
        else:
            self.session.trial, self.problem = message, "Nothing was written."

    def cancel(self) -> None:
        if self._writing:
            self._writing.cancel()
        elif self._asks_to_replace:
            self._asks_to_replace = False
        else:
            self.host.close()

    def _ended(self) -> None:
        """The writer is gone without a last word: it was cancelled, perhaps a moment too late."""
        if self._writing and not self._writing.is_running:
            is_written = _identity(self._path) != self._before
            self.session.say(
                f"Wrote {self._path} before it could be cancelled."
                if is_written
                else "Cancelled; nothing was written."
            )
            self.host.close()


def open_dialog(host: Host) -> Dialog:
    return Review(host)
