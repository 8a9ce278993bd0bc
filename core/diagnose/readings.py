"""The encodings that a whole file may be in, in the order of their cost."""

from mojiscope.charsets.table import Charset
from mojiscope.diagnose.choice import Chooser
from mojiscope.diagnose.framing import frames
from mojiscope.diagnose.model import RankedReading
from mojiscope.diagnose.planner import FIRST_PAGES, prices_for
from mojiscope.diagnose.proposals import Proposer
from mojiscope.diagnose.sample import sample_of
from mojiscope.diagnose.trial import try_out
from mojiscope.document.pages import spread
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.rules.catalogue import FAULTS
from mojiscope.rules.facts import Facts
from mojiscope.scan.index import Index

_LINES = 16


def ranked_readings(index: Index, favourite: Charset | None) -> list[RankedReading]:
    facts, prices = Facts(index.document), prices_for(index.document)
    if framed := frames(facts, prices):
        return [RankedReading(frame.cost, frame.charset, "") for frame in framed if not frame.wrapping]
    faulty = list(index.pages_with(FAULTS))
    trial = try_out(
        facts.mender_for(frozenset()),
        [faulty[number] for number in spread(len(faulty), FIRST_PAGES)],
        wants_ordinary=True,
    )
    if not (lines := sample_of(trial.leads, _LINES)):
        return []
    proposed = [
        *([History(favourite)] if favourite else []),
        *Proposer(lines, AS_IT_STANDS, prices).readings(),
    ]
    histories = [history for history in dict.fromkeys(proposed) if not history.is_mojibake]
    alone = Chooser(lines, histories, prices).each_alone()
    return [RankedReading(one.cost, one.histories[0].saved_as, one.languages[0]) for one in alone]
