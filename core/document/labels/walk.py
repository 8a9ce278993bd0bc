"""The troubled labels that bear on a block, in a file that may have too many to hold."""

from bisect import bisect_right
from collections import deque
from itertools import islice, takewhile

from mojiscope.document.labels import labels_in
from mojiscope.document.labels.judge import Judge, Trouble
from mojiscope.document.pages import BLOCK_PAGES, Block
from mojiscope.document.seams import PAGE

# Questions come in file order, except that a block is asked about again by its pages.
_KEPT_BEHIND = BLOCK_PAGES * PAGE


class Walk:
    """One format's labels, scanned as far as they are asked about. A step far back starts the scan again."""

    def __init__(self, judge: Judge, stop: int) -> None:
        self._judge, self._stop = judge, stop
        self._restart()

    def _restart(self) -> None:
        document = self._judge.document
        self._coming = labels_in(document, self._judge.form, self._stop)
        self._kept: deque[Trouble] = deque()
        self._floor = self._scanned = 0

    def bearing_on(self, block: Block) -> list[Trouble]:
        if block.start < self._floor:
            self._restart()
        self._floor = max(self._floor, block.start - _KEPT_BEHIND)
        while self._kept and self._kept[0].label.reach.stop < self._floor:
            self._kept.popleft()
        try:
            while self._scanned < block.end and (label := next(self._coming, None)):
                self._scanned = label.reach.start
                if label.reach.stop >= self._floor and (trouble := self._judge.trouble_with(label)):
                    self._kept.append(trouble)
        except BaseException:
            self._restart()  # a generator that has raised would seem to have no more labels
            raise
        first = bisect_right(self._kept, block.start, key=lambda kept: kept.label.reach.stop)
        return list(
            takewhile(lambda kept: kept.label.reach.start < block.end, islice(self._kept, first, None))
        )
