"""The planner, for a string that is already text."""

from mojiscope.charsets.bom_rules import Reading
from mojiscope.charsets.table import UTF8
from mojiscope.codes import Code
from mojiscope.conversion.plan import Plan
from mojiscope.diagnose.confidence import doubt_about
from mojiscope.diagnose.planner import Planner
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.history.pieces import LOST, Edit, Piece
from mojiscope.rules.facts import Facts
from mojiscope.system.parallel import forking


def as_planned(text: str) -> str:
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
