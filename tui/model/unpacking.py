"""`m` on a packed file: its content takes its place."""

from mojiscope.document.packed import Unpacked, packing_of, unpack_into
from mojiscope.document.source import Spool
from mojiscope.tui.model.jobs import Emit, Progress
from mojiscope.tui.model.session import Session


def unpack(session: Session, cursor: int = 0) -> None:
    source, packing = session.source, packing_of(session.source)
    if not packing:
        return
    spool = Spool(source.name)

    def work(emit: Emit[Progress | str | None]) -> None:
        emit(unpack_into(spool, source, packing, session.progress_to(emit)))

    def receive(message: Progress | str | None) -> None:
        if isinstance(message, Progress):
            session.say(f"Unpacking: {message.fraction:.0%}. Any key cancels.", "dim")
            return
        state = session.state._replace(cursor=cursor, anchor=None)
        session.set(state, Unpacked(source, spool.so_far(), packing, message))
        session.say("Unpacked to a private file. Offsets are those of the content.", "good")

    session.pursuit = session.start_job(work, receive)
