"""The inspector's one frozen state, and its pure transitions."""

from enum import Enum, auto
from typing import NamedTuple, TypedDict

from mojiscope.charsets.table import Family
from mojiscope.conversion.policies import Bom, Newline
from mojiscope.conversion.settings import Settings
from mojiscope.rules.model import Severity
lazy from mojiscope.document.search import Query

RADIXES = (16, 10, 2)
PANE_NAMES = ("Bytes", "Code points", "Text")
BYTES, CODE_POINTS, TEXT = range(len(PANE_NAMES))


class Zoom(Enum):
    NONE = auto()
    PANE = auto()  # the focused one has the whole width
    READING = auto()  # so has the text, with nothing invisible drawn


def after[Value](value: Value, values: tuple[Value, ...], step: int = 1) -> Value:
    return values[(values.index(value) + step) % len(values)]


def with_next_bom(settings: Settings, target_has_one: bool) -> Settings:
    return settings.with_plan(
        settings.plan._replace(bom=after(settings.plan.bom, (None, *Bom)) if target_has_one else None)
    )


def with_next_newline(settings: Settings) -> Settings:
    target = settings.plan.target or settings.source
    has_nel = settings.plan.newline == Newline.NEL or (target and target.charset.family is Family.EBCDIC)
    modes = tuple(mode for mode in Newline if mode != Newline.NEL or has_nel)
    return settings.with_plan(settings.plan._replace(newline=after(settings.plan.newline, modes)))


class StateChanges(TypedDict, total=False):
    """The fields of a State that are set directly."""

    settings: Settings
    cursor: int
    anchor: int | None
    pane: int
    radix: int
    zoom: Zoom
    preview: bool
    level: Severity
    query: "Query | None"


class State(NamedTuple):
    settings: Settings = Settings()
    history: tuple[Settings, ...] = ()
    cursor: int = 0
    anchor: int | None = None  # the other end of the selection
    pane: int = 0
    radix: int = 16
    zoom: Zoom = Zoom.NONE
    preview: bool = False
    level: Severity = Severity.WARNING
    query: "Query | None" = None

    def changed(self, settings: Settings) -> State:
        if settings == self.settings:
            return self
        return self._replace(settings=settings, history=(*self.history, self.settings))

    def undone(self) -> State:
        return self._replace(settings=self.history[-1], history=self.history[:-1]) if self.history else self

    def moved(self, offset: int, size: int) -> State:
        return self._replace(cursor=max(min(offset, size - 1), 0))

    def toggled_selection(self) -> State:
        return self._replace(anchor=self.cursor if self.anchor is None else None)
