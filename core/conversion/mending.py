"""A page with its repair made and its findings fixed, each step on the text of the step before."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.table import UTF8
from mojiscope.codes import Cause, Code, EditCause
from mojiscope.conversion.edits import invalid_edit
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import OnInvalid
from mojiscope.document.pages import Block, Document
from mojiscope.document.source import Source
from mojiscope.document.tally import tally
from mojiscope.history.pieces import LOST, Edit, Mended, Piece, as_utf8, patched, tiled
from mojiscope.rules.facts import MENDER_STEPS, Facts
from mojiscope.scan.examine import Examiner
lazy from mojiscope.conversion.splitting import split


class WholeBlock(NamedTuple):
    utf8: bytes
    edits: Counter[EditCause]


class Mending:
    def __init__(self, facts: Facts, plan: Plan) -> None:
        self._facts, self._document, self._plan = facts, facts.document, plan
        steps, repair = plan.fixes & MENDER_STEPS, facts.repair
        # A repair that was worked out only so that other fixes would leave mojibake alone is not applied.
        wants_histories = plan.histories or (plan.fallback and repair and not repair.has_mojibake)
        self.mender = (
            facts.mender_for(steps | {Code.MOJIBAKE} if wants_histories else steps)
            if steps or wants_histories
            else None
        )
        self.examiner = Examiner(facts, plan.fixes - MENDER_STEPS)

    def page(self, number: int) -> Mended:
        mended = self.mender.mended(number) if self.mender else Mended([self._document.page(number)], [])
        if mended.made:
            mended = self._with_losses_settled(mended)
        if not self.examiner.codes:
            return mended
        if any(isinstance(piece, Edit) for piece in mended.pieces):
            return patched(mended, list(self._fixes_in_text(mended, number)))
        page = self._document.page(number)
        edits = list(_fixes(self.examiner, page))
        return Mended(list(tiled(page, edits)), mended.made + edits)

    def leaves_alone(self, block: Block, pages: range) -> bool:
        """Whether it is proven, without placing any edit, that there is none to make on these pages."""
        if self.mender and not self.mender.leaves_alone(block):
            return False
        if not self.examiner.codes:
            return True
        return not _has_findings(self.examiner, block, pages, tally(block, lines=False).invalid)

    def whole_block(self, block: Block) -> WholeBlock | None:
        """The same text and counts as from its pages, where mojibake is all that is wrong."""
        if not (self.mender and (undone := self.mender.whole_block(block))):
            return None
        utf8, count = undone
        if self.examiner.codes:
            result = Document(Source(self._document.source.content_name, b"\n" + utf8), Choice(UTF8))
            examiner, pages = (
                Examiner(Facts(result), self.examiner.codes, whole_size=self._document.size),
                range(result.page_count),
            )
            if _has_findings(examiner, result.block(pages), pages, invalid=0):
                return None
        return WholeBlock(utf8, +Counter[EditCause]({Code.MOJIBAKE: count}))

    def _with_losses_settled(self, mended: Mended) -> Mended:
        made = [edit for edit in mended.made if edit.cause != Cause.KEPT and LOST not in edit.text]
        pieces: list[Piece] = []
        for piece in mended.pieces:
            if isinstance(piece, Edit) and LOST in piece.text:
                settled = self._settled(piece)
                made += (part for part in settled if isinstance(part, Edit))
                pieces += settled
            else:
                pieces.append(piece)
        return Mended(pieces, made)

    def _settled(self, edit: Edit) -> list[Piece]:
        """An edit that has lost something, under the policy for invalid bytes."""
        policy, source = self._plan.invalid, self._document.between(edit.start, edit.end)
        if edit.cause == Cause.FALLBACK:
            return [invalid_edit(source, edit.start, edit.end, policy)]
        # `--fix mojibake` alone leaves what it cannot undo. Lost bytes cannot be escaped, so they are marked.
        is_left = policy == OnInvalid.KEEP or (policy == OnInvalid.STOP and not self._plan.histories)
        if edit.cause == Code.MOJIBAKE and is_left:
            return [source]
        # Each loss stands at its very bytes, and the good characters beside it are mended like any other.
        mark = "" if policy in (OnInvalid.SKIP, OnInvalid.STOP) else "\ufffd"
        settled: list[Piece] = []
        for is_lost, run in groupby(split(edit, source), lambda part: LOST in part.text):
            parts = list(run)
            text = "".join(part.text for part in parts).replace(LOST, mark)
            whole = edit._replace(start=parts[0].start, end=parts[-1].end, text=text, goes_on=False)
            kept = source.part(whole.start, whole.end)
            settled.append(
                whole._replace(cause=Cause.INVALID) if is_lost else kept if kept.text == text else whole
            )
        return settled

    def _fixes_in_text(self, mended: Mended, number: int) -> Iterator[Edit]:
        """The rules read the mended text as a file of its own, with a line end wherever the real file goes on."""
        opening = b"\n" if number else UTF8.bom
        data = (
            opening + b"".join(map(as_utf8, mended.pieces)) + b"\n" * (number + 1 < self._document.page_count)
        )
        text = Document(Source(self._document.source.content_name, data), Choice(UTF8))
        examiner = Examiner(Facts(text), self.examiner.codes)
        for page in map(text.page, range(text.page_count)):
            for edit in _fixes(examiner, page):
                is_own_bom = (
                    edit.cause == Code.STRAY_BOM and edit.start == text.start and not self._document.start
                )
                if not is_own_bom:
                    yield edit.moved(-len(opening))


def _has_findings(examiner: Examiner, block: Block, pages: range, invalid: int) -> bool:
    suspects = examiner.suspect_pages(block, pages, invalid)
    return any(examiner.parts(block.document.page(number)) for number in suspects)


def _fixes(examiner: Examiner, page: Block) -> Iterator[Edit]:
    done = 0
    for finding in examiner.parts(page):
        if finding.offset >= done and finding.repair is not None:
            yield Edit(finding.offset, finding.end, finding.repair, finding.code, finding.goes_on)
            done = finding.end
