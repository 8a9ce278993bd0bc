"""The inspector's one frozen state, and its pure transitions."""

from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple, TypedDict, TypeVar

from mojiscope.charsets.aliases import Choice, resolve
from mojiscope.charsets.table import Family
from mojiscope.convert.plan import Plan
from mojiscope.convert.policies import Bom, Declaration, Newline, Normalize, OnInvalid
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

    def with_plan(self, plan: Plan) -> "Settings":
        if plan.bom == Bom.ADD and plan.target and not plan.target.charset.bom:
            plan = plan._replace(bom=None)
        return self._replace(plan=plan)

    def with_next_bom(self, target_has_one: bool) -> "Settings":
        return self.with_plan(
            self.plan._replace(bom=after(self.plan.bom, (None, *Bom)) if target_has_one else None)
        )

    def with_next_newline(self) -> "Settings":
        target = self.plan.target or self.source
        has_nel = self.plan.newline == Newline.NEL or (target and target.charset.family is Family.EBCDIC)
        modes = tuple(mode for mode in Newline if mode != Newline.NEL or has_nel)
        return self.with_plan(self.plan._replace(newline=after(self.plan.newline, modes)))

    def with_remedy(self, remedy: Remedy) -> "Settings":
        if remedy.setting is Setting.SOURCE:
            return self._replace(source=resolve(remedy.value))
        return self.with_plan(_remedied(self.plan, remedy))

    def with_remedies(self, remedies: Iterable[Remedy]) -> "Settings":
        return reduce(Settings.with_remedy, remedies, self)

    def has(self, remedy: Remedy) -> bool:
        return self.with_remedy(remedy) == self or (
            remedy.setting is Setting.FALLBACK and self.plan.fallback is not None
        )


def _remedied(plan: Plan, remedy: Remedy) -> Plan:
    match remedy.setting:
        case Setting.SOURCE:
            return plan  # how the file is read is no part of it
        case Setting.FIX:
            return plan._replace(fixes=plan.fixes | {Code(remedy.value)})
        case Setting.FALLBACK:
            return plan._replace(fallback=resolve(remedy.value).charset)
        case Setting.INVALID:
            return plan._replace(invalid=OnInvalid(remedy.value))
        case Setting.NEWLINE:
            return plan._replace(newline=Newline(remedy.value))
        case Setting.BOM:
            return plan._replace(bom=Bom(remedy.value))
        case Setting.DECLARATION:
            return plan._replace(declaration=Declaration(remedy.value))
        case Setting.NORMALIZE:
            return plan._replace(normalize=Normalize(remedy.value))


class StateChanges(TypedDict, total=False):
    """The fields of a State that are set directly."""

    settings: Settings
    cursor: int
    anchor: int | None
    pane: int
    radix: int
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
