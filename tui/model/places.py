"""A window on a list of places in the file. Only some hundreds are ever held, so there may be millions."""

from collections.abc import Callable, Iterator
from typing import Protocol

from mojiscope.tui.model.jobs import Errand
from mojiscope.tui.model.session import Session

_MARGIN, _MOST_HELD = 60, 600


class Placed(Protocol):
    @property
    def offset(self) -> int: ...


# The places beyond an offset, forwards or backwards. Between them False allows a pause, and True asks for one.
type Hunt[Place] = Callable[[int, bool], Iterator[Place | bool]]


class Places[Place: Placed]:
    def __init__(
        self, session: Session, hunt: Hunt[Place], *, from_end: bool = False, start: int | None = None
    ) -> None:
        """`start` is the offset to begin at, if that is neither end."""
        self._session, self._hunt, self._start = session, hunt, start
        self.held: list[Place] = []
        self.index = 0
        # By `backwards`: whether there are no more that way.
        self._exhausted = {True: not from_end and start is None, False: from_end}
        self._loading: Errand | None = None
        self.load()

    @property
    def is_loading(self) -> bool:
        return bool(self._loading and self._loading.is_running)

    def stop(self) -> None:
        if self._loading:
            self._loading.cancel()

    def load(self) -> None:
        """Fetch more where the highlight is near the edge of what is held."""
        for backwards in (False, True):
            spare = self.index if backwards else len(self.held) - self.index
            if spare < _MARGIN and not (self._exhausted[backwards] or self.is_loading):
                self._loading = self._session.start_errand(self._fetch(backwards))

    def _edge(self, backwards: bool) -> int:
        if self.held:
            return self.held[0 if backwards else -1].offset
        if self._start is not None:
            return self._start if backwards else self._start - 1
        return self._session.source.size + 1 if backwards else -1

    def _fetch(self, backwards: bool) -> Iterator[bool]:
        held, wanted, edge = self.held, 2 * _MARGIN, self._edge(backwards)
        for found in self._hunt(edge, backwards):
            if isinstance(found, bool):
                yield found
                continue
            if wanted <= 0 and found.offset != edge:
                break
            self.index += bool(backwards and held)
            held.insert(0 if backwards else len(held), found)
            wanted, edge = wanted - 1, found.offset
        else:
            self._exhausted[backwards] = True
        if (surplus := len(held) - _MOST_HELD) > 0:
            self._exhausted[not backwards] = False
            if backwards:
                del held[-surplus:]
            else:
                del held[:surplus]
                self.index -= surplus
