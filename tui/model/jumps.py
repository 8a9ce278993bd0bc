"""Moves that may have to wait for the scan or a search: to a finding, a place or a match."""

from collections.abc import Iterator

from mojiscope.document.user_input import Place
from mojiscope.errors import Problem
from mojiscope.rules.model import Finding
from mojiscope.tui.model.jobs import Emit, Progress
from mojiscope.tui.model.session import Session


def _arrive(session: Session, offset: int, remark: str = "") -> None:
    session.update(cursor=offset)
    session.notice = (remark, "dim") if remark else None


def to_finding(session: Session, *, backwards: bool) -> None:
    survey, cell = session.survey, session.cell
    codes, cursor = survey.codes, cell.start if cell else 0

    def steps() -> Iterator[bool]:
        for offset, remark in (
            (cursor, ""),
            (survey.document.size if backwards else -1, _wrapped(backwards)),
        ):
            for found in survey.hunt(offset, codes, backwards=backwards):
                if isinstance(found, Finding):
                    _arrive(session, found.offset, remark)
                    return
                session.say("Looking for the next finding; Esc cancels.", "dim")
                yield found
        session.say("No errors or warnings in this reading.", "good")

    session.pursuit = session.start_errand(steps())


def _wrapped(backwards: bool) -> str:
    return "Wrapped around to the end." if backwards else "Wrapped around to the start."


def to_place(session: Session, place: Place) -> None:
    from mojiscope.scan.navigate import offset_of

    def steps() -> Iterator[bool]:
        while (offset := offset_of(place, session.survey.index)) is None:
            session.say(f"Waiting for the scan to reach line {place.line:,}; Esc cancels.", "dim")
            yield session.survey.wait()
        _arrive(session, offset)

    session.pursuit = session.start_errand(steps())


def to_match(session: Session, *, backwards: bool, from_here: bool = False) -> None:
    from mojiscope.document.search import Result, search, search_nearby

    query, document, cursor = session.state.query, session.document, session.state.cursor - from_here
    if not query:
        raise Problem("nothing has been searched for yet; press /")

    def work(emit: Emit[Progress | Result]) -> None:
        shown = -1
        for step in search(document, query, cursor, backwards=backwards):
            if isinstance(step, Result):
                emit(step)
            elif (percent := int(step * 100)) > shown:
                emit(Progress(step))
                shown = percent

    def receive(message: Progress | Result) -> None:
        if isinstance(message, Progress):
            session.say(f"Searching: {message.fraction:.0%}. Esc cancels.", "dim")
        elif message.span:
            _arrive(session, message.span[0], _wrapped(backwards) if message.wrapped else "")
        else:
            session.say(f"No match in this file, read as {document.charset.name}.", "bad")

    if result := search_nearby(document, query, cursor, backwards=backwards):
        receive(result)
    else:
        receive(Progress(0.0))
        session.pursuit = session.start_job(work, receive)
