"""The inspector: one file on the bench, or a pipe shown as it arrives."""

import asyncio
from functools import partial

from mojiscope.document.source import Source, Spool
from mojiscope.document.user_input import Place
from mojiscope.errors import Problem
from mojiscope.tui.host import Host
from mojiscope.tui.model import jumps
from mojiscope.tui.model.session import Session
from mojiscope.tui.model.state import State
from mojiscope.tui.screens.bench import Bench
from mojiscope.tui.widgets.panes.desk import Desk

_RETRY_INTERVAL = 0.3


class InspectorApp(Host):
    def __init__(
        self,
        source: Source,
        state: State | None = None,
        *,
        ascii_only: bool = False,
        start_at: Place | None = None,
        spool: Spool | None = None,
        asks_for_file: bool = False,
    ) -> None:
        super().__init__(ascii_only)
        self.session = Session(source, state or State(), self.in_background)
        self.session.is_arriving = spool is not None
        self.desk = Desk(self.session, ascii_only)
        self._start_at, self._spool, self._asks_for_file = start_at, spool, asks_for_file
        self._takes_pipe_at: asyncio.TimerHandle | None = None

    def get_default_screen(self) -> Bench:
        self.bench = Bench(self.desk)
        return self.bench

    def on_mount(self) -> None:
        if self._spool:
            asyncio.get_running_loop().add_reader(self._spool.pipe, self._pump, self._spool)
        elif self._start_at:
            self.guarded(partial(jumps.to_place, self.session, self._start_at))
        if self._asks_for_file:
            self.guarded(self.bench.action_open_file)

    def _pump(self, spool: Spool) -> None:
        loop, more = asyncio.get_running_loop(), False
        try:
            more = spool.pump()
        except Problem as problem:
            self.session.say(str(problem), "bad")
        if not more:
            loop.remove_reader(spool.pipe)
            self._spool = None
        if not self._takes_pipe_at:
            # Each look at the spool restarts the scan, so they come less often as it grows.
            delay = 0.05 + min(self.session.source.size / 2e8, 5) + 0.25 * bool(self.session.source.size)
            self._takes_pipe_at = loop.call_later(delay, self.guarded, partial(self._take_from, spool))

    def _take_from(self, spool: Spool) -> None:
        self._takes_pipe_at, session = None, self.session
        if self.screen is not self.bench:
            self._takes_pipe_at = asyncio.get_running_loop().call_later(
                _RETRY_INTERVAL, self.guarded, partial(self._take_from, spool)
            )
        elif session.source.name == spool.name:
            session.is_arriving = self._spool is not None
            session.set(session.state, spool.so_far())
            if self._start_at and not session.is_arriving:
                jumps.to_place(session, self._start_at)
