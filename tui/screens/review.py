"""`w`: the review, and the write."""

import os

from mojiscope.convert import output
from mojiscope.convert.converter import Converter
from mojiscope.convert.run import Outcome
from mojiscope.convert.summary import completed
from mojiscope.diagnose.preparation import converter_for
from mojiscope.document.source import proposed_name
from mojiscope.errors import Problem
from mojiscope.rules.facts import Facts
from mojiscope.tui.model.command_line import command_for
from mojiscope.tui.model.jobs import Emit, Job, Progress
from mojiscope.tui.screens.dialog import Dialog, Host
from mojiscope.tui.screens.review_facts import Fact, OutcomeFacts, plan_facts
from mojiscope.tui.screens.widgets import Field, Picker
from mojiscope.tui.text import wording
from mojiscope.tui.text.rows import Row, bar, wrap
from mojiscope.tui.text.safe_text import path_word, size_in_words

_LABEL = 10


def _identity(path: str) -> int | None:
    return os.stat(path).st_ino if os.path.exists(path) else None


class Review(Dialog):
    title = "Review, then write"
    needs_preview = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        source, self._converter = (
            self.session.source,
            Converter(Facts(self.session.document), self.session.state.settings.plan),
        )
        name = proposed_name(source.name, self._converter.target)
        self._field = Field(os.path.join(os.path.dirname(source.path or ""), name))
        self._picker, self._list_top = Picker(), 0
        self._known: OutcomeFacts | None = None
        self._asks_to_replace = self._asks_to_insist = False
        self._writing: Job | None = None
        self._progress = 0.0
        self._before: int | None = None  # the file at the path when the write began

    @property
    def _path(self) -> str:
        return os.path.expanduser(self._field.text)

    @property
    def _result(self) -> OutcomeFacts | None:
        """None until the dry run is over."""
        if not self._known and isinstance(trial := self.session.trial, Outcome):
            self._known = OutcomeFacts(self._converter, trial)
        return self._known

    def command(self) -> str:
        output_words = ["-o", path_word(self._path), *["--force"] * self._asks_to_replace]
        settings = self.session.state.settings._replace(plan=self._converter.plan)
        return command_for("convert", settings, output_words, self.session.source.path or "-")

    def _facts(self) -> list[Fact]:
        facts, trial = plan_facts(self._converter), self.session.trial
        if self.session.is_arriving:
            facts.append(("Caution", [("The pipe is still open: only what has come is written.", "warning")]))
        if self._result:
            return facts + self._result.facts
        if isinstance(trial, Problem):
            return [*facts, ("Stopped", [(str(trial), "bad")])]
        done = trial.fraction if isinstance(trial, Progress) else 0
        return [*facts, ("Size", [("checking the whole file ", "dim"), *bar(done)])]

    def body(self, width: int, room: int) -> list[Row]:
        def labelled(label: str, row: Row) -> list[Row]:
            return wrap([(f"{label:<{_LABEL}}", "dim"), *row], width, _LABEL)

        top = [line for label, row in self._facts() for line in labelled(label, row)]
        is_from_file = self.session.source.path or self.session.source.name == "-"
        bottom = labelled("Command", [(self.command(), "")]) if is_from_file else []
        bottom.append(self._field.draw(f"{'File':<{_LABEL - 1}}", width))
        if self._writing:
            bottom += labelled("Writing", bar(self._progress))
        elif self._asks_to_insist:
            bottom.append(
                [("The copy will most likely be wrong. Write it all the same? ", "bad"), ("y or n", "key")]
            )
        elif self._asks_to_replace:
            bottom.append([("That file exists. Replace it? ", "bad"), ("y or n", "key")])
        self._list_top = len(top)
        if result := self._result:
            height = min(len(result.losses), room - len(top) - len(bottom), max(room // 3, 4))
            top += self._picker.draw(len(result.losses), result.loss_row, width, height) if height > 0 else []
        return top[: max(room - len(bottom), 0)] + bottom[-room:]

    def keys(self) -> list[tuple[str, str]]:
        outcome = self._result and self._result.outcome
        if self._writing:
            return [("Esc", "cancel, leaving nothing behind")]
        if outcome and outcome.objection:
            remedies = " and ".join(map(wording.remedy_in_words, outcome.objection.remedies[-1:]))
            insist = [("Ctrl+G", "go ahead")] if outcome.objection.can_insist else []
            return [*([("Enter", remedies)] if remedies else []), *insist, ("Esc", "close")]
        if isinstance(self.session.trial, Problem):
            return [("Esc", "close"), *([("then R", "reloads")] if self.session.source.change() else [])]
        if outcome and outcome.stopped_by_losses:
            return [("↑↓", "choose a loss"), ("Enter", "go to it"), ("Esc", "close")]
        losses = [("↑↓", "visit the losses")] if outcome and outcome.losses else [("type", "rename")]
        return [("Enter", "write"), *losses, ("Ctrl+Y", "copy command"), ("Esc", "cancel")]

    def paste(self, text: str) -> None:
        if not (self._writing or self._asks_to_replace):
            self._field.insert(text.strip("\r\n"))

    def click(self, row: int) -> None:
        if (result := self._result) and self._picker.click(row - self._list_top, len(result.losses)):
            self._visit_loss(result)

    def press(self, key: str) -> None:
        result = self._result
        if self._writing:
            return
        objection = result.outcome.objection if result else None
        if self._asks_to_insist:
            self._asks_to_insist = False
            if key in ("y", "Y"):
                self._insist()
        elif objection and objection.can_insist and key == "ctrl+g":
            self._asks_to_insist = True
        elif self._asks_to_replace:
            self._asks_to_replace = False
            if key in ("y", "Y"):
                self._write(replace=True)
        elif key == "enter":
            self._stop(result) if result and result.outcome.is_refused else self._write(replace=False)
        elif key == "ctrl+y":
            self.host.copy_to_clipboard(self.command())
        elif result and result.losses and self._picker.press(key, len(result.losses)):
            self._visit_loss(result)
        else:
            self._field.press(key)

    def _visit_loss(self, result: OutcomeFacts) -> None:
        self.session.update(cursor=result.losses[self._picker.index][0].offset)

    def _stop(self, result: OutcomeFacts) -> None:
        """In place of the write: take the remedy on offer, or go to the loss."""
        if objection := result.outcome.objection:
            if objection.remedies:
                self.session.change(self.session.state.settings.with_remedies(objection.remedies))
                self.host.perform("review")
        elif result.losses:
            self._visit_loss(result)
            self.session.update(preview=True)
            what = result.describe(result.losses[self._picker.index][0])
            self.session.say(f"Nothing written: {what}. x sets repairs and policies.", "bad")
            self.host.close()

    def _insist(self) -> None:
        """For this write only: the settings stay as they are, so that the next review objects again."""
        self._converter = Converter(self._converter.facts, self._converter.plan._replace(insist=True))
        self._write(replace=False)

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

        def work(emit: Emit[Progress | Outcome]) -> None:
            if not self._converter.plan.insist and (refusal := session.second_look()):
                emit(refusal)
                return
            converter = converter_for(session.document, self._converter.plan, session.progress_to(emit))
            outcome = output.write_file(converter, path, replace=replace, progress=session.progress_to(emit))
            emit(completed(outcome, converter) if outcome.is_refused else outcome)

        self._before, self._progress = _identity(path), 0.0
        self._writing = session.start_fallible_job(work, self._receive, self._ended, writes=path)

    def _receive(self, message: Progress | Outcome | Problem) -> None:
        if isinstance(message, Progress):
            self._progress = message.fraction
            return
        self._writing = None
        if isinstance(message, Problem):
            self.problem = str(message)
        elif message.is_refused:
            self._known = OutcomeFacts(self._converter, message)
            if not message.objection:
                self._stop(self._known)
        else:
            size = size_in_words(message.output_bytes)
            self.session.say(f"Wrote {self._path}: {size}. The source is unchanged.", "good")
            self.host.close()

    def cancel(self) -> None:
        if self._writing:
            self._writing.cancel()
        elif self._asks_to_replace or self._asks_to_insist:
            self._asks_to_replace = self._asks_to_insist = False
        else:
            self.host.close()

    def _ended(self) -> None:
        """A writer that is gone without a last word was cancelled, perhaps a moment too late."""
        if self._writing and not self._writing.is_running:
            too_late = f"Wrote {self._path} before it could be cancelled."
            self.session.say(
                too_late if _identity(self._path) != self._before else "Cancelled; nothing was written."
            )
            self.host.close()


def open_dialog(host: Host) -> Dialog:
    return Review(host)
