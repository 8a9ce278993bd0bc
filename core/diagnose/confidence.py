"""Whether a plan is sure: its result must be good text in itself, and the next different result far behind."""

from mojiscope.charsets.table import UTF8, WINDOWS_1252, Family
from mojiscope.codes import Code
from mojiscope.diagnose.planner import Planned, prices_for
from mojiscope.diagnose.prices import GOOD_TEXT, SURE_MARGIN, Prices
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.rules.binary import CONTROLS
from mojiscope.unicode.characters import plural
lazy from mojiscope.diagnose.evidence import is_faint, is_thin
lazy from mojiscope.diagnose.explanation import Explanation

# In nats. docs/accuracy.md has what these give.
_SURE_OF_DAMAGE = 7.0
# Past this share of unexplained words, they are no few bad bytes.
_FEW_UNEXPLAINED, _LEAST_UNEXPLAINED = 0.25, 3
# One doubtful change in this many changed lines is listed, and does not stop a repair.
_LINES_PER_DOUBT = 50
_RARE_HISTORY, _FEW_LINES, _SMALL_SHARE = 14.0, 30, 1 / 3

UNKNOWN = "no reading gives good text, so it may be in an encoding that mojiscope lacks, or be partly binary"
_TOO_LITTLE = "there is too little text to tell it from another reading"
_NO_WORDS = "it has single letters and symbols but hardly a word, and those fit many encodings"
_OUT_OF_STEP = "the filter may have taken bytes of other characters too, which puts the text out of step"
BINARY_FIELDS = "it also holds binary fields, which converting would change"


def doubt_about(planned: Planned) -> str | None:
    """None if the plan is sure."""
    frames, selection, trial = planned.frames, planned.selection, planned.trial
    if planned.is_settled:
        return None
    if has_binary_fields(planned):
        return BINARY_FIELDS
    if (
        planned.repair.wrapping
        and planned.repair.wrapping.lacks_crs
        and trial.codes[Code.REPLACEMENT_CHARACTER]
    ):
        return _OUT_OF_STEP
    if len(frames) > 1 and frames[1].cost - frames[0].cost < SURE_MARGIN:
        return _TOO_LITTLE
    if not selection:
        return None
    best = selection.best
    is_changed = best.histories != (AS_IT_STANDS,) or trial.cuts or trial.unexplained
    if best.excess > GOOD_TEXT or (
        best.unexplained_share > _FEW_UNEXPLAINED and trial.unexplained >= _LEAST_UNEXPLAINED
    ):
        return UNKNOWN
    if _is_table_of_letters(planned, best):
        return _NO_WORDS
    if any(_is_far_fetched(history, planned) for history in best.histories):
        return _TOO_LITTLE
    if _rests_on_little(planned, best):
        return _TOO_LITTLE
    if is_changed and any(rival.cost - best.cost < _lead_needed(best, rival) for rival in selection.rivals):
        return _TOO_LITTLE
    if trial.doubt_count * _LINES_PER_DOUBT > trial.changed_lines.total():
        return f"{plural(trial.doubt_count, 'place')} could be read another way"
    return None


def _is_far_fetched(history: History, planned: Planned) -> bool:
    """A rare mishap to a few lines of a long file. A program's odd strings fit one now and then."""
    lines = planned.trial.changed_lines[history]
    is_rare = history.is_mojibake and history.original is not UTF8 and Prices().of(history) > _RARE_HISTORY
    return is_rare and lines < _FEW_LINES and lines < _SMALL_SHARE * planned.trial.lines


def _rests_on_little(planned: Planned, best: Explanation) -> bool:
    return any(is_thin(history, best, planned.trial.lines) for history in best.histories)


def is_mere_guess(planned: Planned) -> bool:
    """Whether the plan is unsure, and all its mojibake too faint to tell someone who has not asked for a repair."""
    if not (planned.selection and planned.repair.has_mojibake and doubt_about(planned)):
        return False
    best = planned.selection.best
    return all(is_faint(history, best) for history in best.histories if history.is_mojibake)


def _is_table_of_letters(planned: Planned, best: Explanation) -> bool:
    if best.has_words:
        return False
    expected = {UTF8, WINDOWS_1252, *prices_for(planned.document).labelled}
    return any(history.saved_as not in expected for history in best.histories)


def _lead_needed(best: Explanation, rival: Explanation) -> float:
    may_be_sound = rival.histories == (AS_IT_STANDS,) and not rival.unexplained_share
    is_everyday = all(history.is_everyday for history in best.histories)
    return _SURE_OF_DAMAGE if may_be_sound and not is_everyday else SURE_MARGIN


def doubt_about_mojibake(planned: Planned) -> str | None:
    """For `--fix mojibake`, where the user has already said that there is some."""
    selection = planned.selection
    if not (selection and planned.repair.has_mojibake):
        return None
    if selection.best.excess > GOOD_TEXT:
        return UNKNOWN
    for rival in selection.rivals:
        if (
            any(history.is_mojibake for history in rival.histories)
            and rival.cost - selection.best.cost < SURE_MARGIN / 2
        ):
            return _TOO_LITTLE
    return None


def has_binary_fields(planned: Planned) -> bool:
    """Packed numbers and the like, among text that is to be read in another encoding."""
    document = planned.document
    is_reread = planned.frames or any(
        not history.is_mojibake for history in planned.trial.changed_lines if history != AS_IT_STANDS
    )
    if not is_reread or planned.repair.wrapping or planned.trial.codes:
        return False
    text = document.first_page.text
    kinds = [control for control in CONTROLS.decode() if control in text]
    is_ebcdic = document.charset.family is Family.EBCDIC
    return len(kinds) >= (2 if is_ebcdic else 5)
