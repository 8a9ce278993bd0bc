"""A plan that was made from some pages of a large file, held against all of them before it is written."""

from typing import NamedTuple

from mojiscope.charsets.table import UTF8
from mojiscope.conversion.objections import Objection
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.settings import Settings
from mojiscope.document.pages import Document
from mojiscope.rules.model import Remedy, Setting
lazy from mojiscope.diagnose.planner import Planner
lazy from mojiscope.diagnose.story import tell


class SampledPlan(NamedTuple):
    document: Document  # as it was being read
    remedies: tuple[Remedy, ...]

    def objection_to(self, settings: Settings) -> Objection | None:
        """None also if the user has since chosen otherwise."""
        if not all(map(settings.has, self.remedies)):
            return None
        whole = tell(Planner(self.document, Plan()).diagnose(), self.document)
        if not whole or (not whole.doubt and all(map(settings.has, whole.plan))):
            return None
        sentence = f"The rest of the file changes the story. {whole.sentence}"
        if whole.doubt:
            return Objection(sentence)
        changed = {remedy.setting for remedy in self.remedies} - {remedy.setting for remedy in whole.plan}
        as_utf8 = [Remedy(Setting.SOURCE, UTF8.name)] if Setting.SOURCE in changed else []
        return Objection(sentence, (*as_utf8, *whole.plan))
