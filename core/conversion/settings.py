"""Settings, and how a remedy changes them."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice, resolve
from mojiscope.codes import Code
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Bom, Declaration, Newline, Normalize, OnInvalid
from mojiscope.history.model import parse_histories
from mojiscope.rules.model import Remedy, Setting


class Settings(NamedTuple):
    """All that the user has chosen: how the file is read, and how it is written."""

    source: Choice | None = None
    plan: Plan = Plan()

    def with_plan(self, plan: Plan) -> Settings:
        if plan.bom == Bom.ADD and plan.target and not plan.target.charset.bom:
            plan = plan._replace(bom=None)
        return self._replace(plan=plan)

    def with_remedy(self, remedy: Remedy) -> Settings:
        if remedy.setting is Setting.SOURCE:
            return self._replace(source=resolve(remedy.value))
        return self.with_plan(_remedied(self.plan, remedy))

    def with_remedies(self, remedies: Iterable[Remedy]) -> Settings:
        return reduce(Settings.with_remedy, remedies, self)

    def has(self, remedy: Remedy) -> bool:
        reads_stray_bytes = self.plan.fallback or any(
            not history.is_mojibake for history in self.plan.histories
        )
        if remedy.setting is Setting.FALLBACK and reads_stray_bytes:
            return True
        if remedy == Remedy(Setting.FIX, Code.MOJIBAKE) and any(
            history.is_mojibake for history in self.plan.histories
        ):
            return True
        return self.with_remedy(remedy) == self


def _remedied(plan: Plan, remedy: Remedy) -> Plan:
    match remedy.setting:
        case Setting.SOURCE:
            return plan  # how the file is read is no part of it
        case Setting.FIX:
            return plan._replace(fixes=plan.fixes | {Code(remedy.value)})
        case Setting.FALLBACK:
            return plan._replace(fallback=resolve(remedy.value).charset)
        case Setting.HISTORY:
            return plan._replace(histories=parse_histories(remedy.value))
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
