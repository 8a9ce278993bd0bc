"""Moves that may have to wait for the scan or a search: to a finding, a place or a match."""

from collections.abc import Generator, Iterable, Iterator

from mojiscope.document.user_input import Place
from mojiscope.errors import Problem
from mojiscope.rules.model import Finding, Severity
from mojiscope.tui.model.jobs import Emit, Progress
from mojiscope.tui.model.session import Session
lazy from mojiscope.conversion.audit import places
lazy from mojiscope.document.search import Result, search, search_nearby
lazy from mojiscope.scan.navigate import offset_of


def _arrive(session: Session, offset: int, remark: str = "") -> None:
    session.update(cursor=offset)
    session.notice = (remark, "dim") if remark else None


def to_finding(session: Session, *, backwards: bool) -> None:
    """Or to a character that the target lacks, if that comes first."""
    survey, cell = session.survey, session.cell
    cursor = cell.start if cell else 0

    def steps() -> Iterator[bool]:
        for offset, remark in (
            (cursor, ""),
            (survey.document.size if backwards else -1, _wrapped(backwards)),
        ):
            finding = None
            for found in survey.hunt(offset, survey.codes, backwards=backwards):
                if isinstance(found, Finding):
                    finding = found.offset
                    break
                session.say("Looking for the next finding; Esc cancels.", "dim")
                yield found
            loss = yield from _nearest_loss(session, offset, finding, backwards=backwards)
            if (nearest := finding if loss is None else loss) is not None:
                _arrive(session, nearest, remark)
                return
        notes = survey.totals()[Severity.NOTE].number
        session.say(f"No errors or warnings in this reading{'; f lists the notes' * bool(notes)}.", "good")

    session.pursuit = session.start_errand(steps())


def _nearest_loss(
    session: Session, offset: int, limit: int | None, *, backwards: bool
) -> Generator[bool, None, int | None]:
    """Between two offsets."""
    document, step = session.document, -1 if backwards else 1
    if session.state.settings.plan.charset_for(document.charset).is_utf:
        return None
    while not (converter := session.dry_run.converter):
        if isinstance(session.dry_run.trial, Problem):
            return None
        yield True
    limit = (-1 if backwards else document.size) if limit is None else limit
    between = range(document.page_number(offset), document.page_number(limit) + step, step)
    pages: Iterable[int] = between
    if outcome := session.dry_run.outcome:
        lossy = (page for block in outcome.lossy_blocks[::step] for page in block[::step])
        pages = (page for page in lossy if page in between)
    for found in places(converter, pages, lambda change: change.is_loss and change.is_lacking):
        for place in found[::step]:
            if offset * step < place.offset * step < limit * step:
                return place.offset
        session.say("Looking for the next loss; Esc cancels.", "dim")
        yield False
    return None


def _wrapped(backwards: bool) -> str:
    return "Wrapped around to the end." if backwards else "Wrapped around to the start."


def to_place(session: Session, place: Place, remark: str = "") -> None:
    def steps() -> Iterator[bool]:
        while (offset := offset_of(place, session.survey.index)) is None:
            session.say(f"Waiting for the scan to reach line {place.line:,}; Esc cancels.", "dim")
            yield session.survey.wait()
        _arrive(session, offset, remark)

    session.pursuit = session.start_errand(steps())


def to_match(session: Session, *, backwards: bool, from_here: bool = False) -> None:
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
