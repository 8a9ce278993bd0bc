"""`F`: a log shown as it grows, and through its rotation."""

from mojiscope.document.growing import Growing
from mojiscope.document.pages import Document
from mojiscope.document.source import open_source
from mojiscope.errors import Problem
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.survey import Survey


class Following:
    def __init__(self, session: Session) -> None:
        source = session.source
        if not source.path or source.packing:
            raise Problem("only a plain file can be followed; o opens one")
        self._session = session
        # The scan of what was appended, and the survey that it carries on. It is shown once it is whole.
        self._next: tuple[Survey, Survey] | None = None
        if source.change() in (None, "grew"):
            session.grow(self._sequel())
        else:
            self._start_afresh(source.path)
        session.update(cursor=session.source.size)
        session.is_following = True

    def stop(self) -> None:
        self._session.is_following = False
        if self._next:
            self._next[0].stop()

    def has_news(self) -> bool:
        source = self._session.source
        if not (self._session.is_following and isinstance(source, Growing)):
            return False
        is_read_otherwise = source.line_end != self._session.document.seams.lf and source.size > 0
        return bool(
            self._next or is_read_otherwise or source.change() or source.has_grown() or source.is_replaced()
        )

    def catch_up(self) -> None:
        session, source = self._session, self._session.source
        assert isinstance(source, Growing) and source.path
        if self._next:
            self._take(*self._next)
        elif change := source.change():
            self._start_afresh(source.path)
            session.say(f"The file {change}; following it from its new start.", "caution")
        elif source.is_replaced():
            self._start_afresh(source.path)
            session.say("The file was rotated; following the new one.", "caution")
        elif session.survey.is_at_rest:
            survey = self._sequel()
            survey.start(session.start_fallible_job)
            self._next = survey, session.survey

    def _sequel(self) -> Survey:
        session = self._session
        source = Growing(session.source, session.state.settings.source)
        return session.survey.carried_on(Document(source, session.state.settings.source))

    def _take(self, survey: Survey, earlier: Survey) -> None:
        session = self._session
        if session.survey is not earlier or survey.failure:
            survey.stop()
            self._next = None
        elif survey.is_scanned:
            was_at_end = bool(not session.cell or session.cell.end >= session.source.size)
            self._next = None
            session.grow(survey)
            if was_at_end:
                session.update(cursor=session.source.size)

    def _start_afresh(self, path: str) -> None:
        session, file = self._session, open_source(path, pipes=False)
        session.reload(Growing(file, session.state.settings.source), is_another=True)
        file.close()
        session.update(cursor=session.source.size)
        session.is_following = True
