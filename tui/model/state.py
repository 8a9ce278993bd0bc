"""The inspector's one frozen state, and its pure transitions."""

from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mojiscope.charsets.aliases import Choice, resolve
from mojiscope.charsets.table import Family
from mojiscope.convert.plan import NEWLINES, Plan
from mojiscope.rules.codes import Code
from mojiscope.rules.model import Remedy, Setting, Severity

if TYPE_CHECKING:
    from mojiscope.document.search import Query

Value = TypeVar("Value")
RADIXES = (16, 10, 2)
PANE_COUNT = 3


def after(value: Value, values: "tuple[Value, ...]", step: int = 1) -> Value:
    return values[(values.index(value) + step) % len(values)]


class Settings(NamedTuple):
    """What `u` undoes."""

    source: Choice | None = None
    plan: Plan = Plan()

    def with_plan(self, **changes: Any) -> "Settings":
        plan = self.plan._replace(**changes)
        if plan.bom == "add" and plan.target and not plan.target.charset.bom:
            plan = plan._replace(bom=None)
        return self._replace(plan=plan)

    def with_next_bom(self, target_has_one: bool) -> "Settings":
        return self.with_plan(
            bom=after(self.plan.bom, (None, "add", "remove", "keep")) if target_has_one else None
        )

    def with_next_newline(self) -> "Settings":
        target = self.plan.target or self.source
        has_nel = self.plan.newline == "nel" or (target and target.charset.family is Family.EBCDIC)
        modes = tuple(mode for mode in NEWLINES if mode != "nel" or has_nel)
        return self.with_plan(newline=after(self.plan.newline, modes))

    def with_remedy(self, remedy: Remedy) -> "Settings":
        if remedy.setting is Setting.SOURCE:
            return self._replace(source=resolve(remedy.value))
        if remedy.setting is Setting.FIX:
            return self.with_plan(fixes=self.plan.fixes | {Code(remedy.value)})
        if remedy.setting is Setting.FALLBACK:
            return self.with_plan(fallback=resolve(remedy.value).charset)
        return self.with_plan(**{remedy.setting: remedy.value})

    def with_remedies(self, remedies: Iterable[Remedy]) -> "Settings":
        return reduce(Settings.with_remedy, remedies, self)

    def has(self, remedy: Remedy) -> bool:
        return self.with_remedy(remedy) == self or (
            remedy.setting is Setting.FALLBACK and self.plan.fallback is not None
        )


class State(NamedTuple):
    settings: Settings = Settings()
    history: tuple[Settings, ...] = ()
    cursor: int = 0
    anchor: int | None = None  # the other end of the selection
    pane: int = 0
    radix: int = 16
    preview: bool = False
    level: Severity = Severity.WARNING
    query: "Query | None" = None

    def changed(self, settings: Settings) -> "State":
        if settings == self.settings:
            return self
        return self._replace(settings=settings, history=(*self.history, self.settings))

    def undone(self) -> "State":
        return self._replace(settings=self.history[-1], history=self.history[:-1]) if self.history else self

    def moved(self, offset: int, size: int) -> "State":
        return self._replace(cursor=max(min(offset, size - 1), 0))

    def toggled_selection(self) -> "State":
        return self._replace(anchor=self.cursor if self.anchor is None else None)
