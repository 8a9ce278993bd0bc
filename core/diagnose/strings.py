"""The planner, for a string that is already text."""

import re

from mojiscope.charsets.aliases import resolve
from mojiscope.charsets.bom_rules import Reading
from mojiscope.charsets.table import UTF8
from mojiscope.codes import Code
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.history.misreaders import Misreader, misreader_for
from mojiscope.history.pieces import LOST, Edit, Piece
from mojiscope.language.oddness import is_odd, stray_letters
from mojiscope.rules.facts import Facts
from mojiscope.system.parallel import forking

_WINDOWS, _LATIN1, _LATIN9 = (misreader_for(resolve(name).charset) for name in ("cp1252", "latin1", "latin9"))
# A character's bytes within a word, or two characters in a row. A capital before a quote or a dash is neither.
_WITHIN_A_WORD = re.compile(
    rb"[a-z][\xc2-\xf4]|[\x80-\xbf][\xc2-\xf4]|[^\0-\x7f\x85\x92\x96\x97\x99\xa0\xae][a-z]"
)


def without_mojibake(text: str) -> str:
    """What has lost a part, or could be read another way, stays as it is."""
    return text if _is_ordinary(text) else _plainly_undone(text) or _as_planned(text)


def _is_ordinary(text: str) -> bool:
    return not (is_odd(text) or stray_letters(text))


def _plainly_undone(text: str) -> str | None:
    """Most damage is UTF-8 read once as Western text. If undoing all of it leaves nothing odd, it needs no weighing."""
    undone = _undone(text, _WINDOWS) or _undone(text, _LATIN1)
    if not (undone and _WITHIN_A_WORD.search(undone.encode()) and _is_ordinary(undone)) or _undone(
        undone, _WINDOWS
    ):
        return None
    # That page has some of the same letters at other bytes. Its þ for ß is too rare to be weighed.
    rival = _undone(text, _LATIN9)
    return None if rival and rival.replace("þ", "ß") != undone and _is_ordinary(rival) else undone


def _undone(text: str, misreader: Misreader) -> str | None:
    try:
        return (misreader.bytes_of(text) or b"").decode()
    except UnicodeDecodeError:
        return None


def _as_planned(text: str) -> str:
    from mojiscope.conversion.plan import Plan
    from mojiscope.diagnose.confidence import doubt_about
    from mojiscope.diagnose.planner import Planner

    document = Document(Source("text", text.encode()), Reading(UTF8, b"", chosen=True))
    with forking(False):
        planned = Planner(document, Plan()).diagnose()
    repair = planned.repair
    if not repair.has_mojibake or repair.wrapping or planned.document is not document or doubt_about(planned):
        return text
    mender = Facts(document, repair=repair).mender_for(frozenset({Code.MOJIBAKE}))
    pieces = [piece for number in range(document.page_count) for piece in mender.mended(number).pieces]
    return "".join(_text_of(pieces, document))


def _text_of(pieces: list[Piece], document: Document) -> list[str]:
    texts, is_kept = [], False
    for piece in pieces:
        if not isinstance(piece, Edit):
            is_kept = False
        elif not piece.goes_on:
            is_kept = LOST in piece.text
        texts.append(document.between(piece.start, piece.end).text if is_kept else piece.text)
    return texts
