"""Running totals at known offsets, so that no count has to start from the top of the file."""

from bisect import bisect_right
from collections import deque


class Waypoints[Total]:
    def __init__(self, start: int, zero: Total) -> None:
        self.offsets, self.totals = [start], [zero]
        self._recent: deque[tuple[int, Total]] = deque(maxlen=64)

    def add(self, offset: int, total: Total) -> None:
        """A lasting one, beyond all the others."""
        self.offsets.append(offset)
        self.totals.append(total)

    def remember(self, offset: int, total: Total) -> None:
        """A passing one, for the questions that follow close by."""
        if (offset, total) in self._recent:
            self._recent.remove((offset, total))
        self._recent.append((offset, total))

    def before(self, offset: int) -> tuple[int, Total]:
        lasting = bisect_right(self.offsets, offset) - 1
        nearest = self.offsets[lasting], self.totals[lasting]
        for place in reversed(self._recent):
            if nearest[0] < place[0] <= offset:
                nearest = place
        return nearest
