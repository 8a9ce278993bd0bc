"""Things all over a file, counted by kind. Only the first of each is kept, and roughly where the rest lie."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from mojiscope.document.pages import Document, split
from mojiscope.system.parallel import ordered_map

# More than the characters of any one language. Further kinds are only counted.
MOST_GROUPS = 10_000
_ZONES = 1024
# The first pages go by themselves, so that there is something to show at once.
_FIRST_PAGES, _BLOCK_PAGES = 4, 32


@dataclass(slots=True)
class Group[Example]:
    key: Hashable
    first: Example
    count: int = 0
    doubtful: int = 0
    zones: int = 0  # a bit for each part of the file that may hold one

    def pages(self, document: Document, first: int, *, backwards: bool) -> Iterator[int]:
        """Those that may hold one, from `first` on."""
        count = document.page_count
        zones = range(_zone(first, count), -1, -1) if backwards else range(_zone(first, count), _ZONES)
        for zone in (zone for zone in zones if self.zones >> zone & 1):
            pages = range(-(-zone * count // _ZONES), -(-(zone + 1) * count // _ZONES))
            if backwards:
                yield from (page for page in reversed(pages) if page <= first)
            else:
                yield from (page for page in pages if page >= first)


def _zone(page: int, page_count: int) -> int:
    return page * _ZONES // page_count


@dataclass
class Census[Example]:
    groups: dict[Hashable, Group[Example]] = field(default_factory=dict)
    ungrouped: int = 0
    fraction: float = 0.0  # of the file

    @property
    def total(self) -> int:
        return self.ungrouped + sum(group.count for group in self.groups.values())

    @property
    def is_complete(self) -> bool:
        return self.fraction == 1


@dataclass(slots=True)
class _Count:
    count: int = 0
    doubtful: int = 0
    zones: int = 0


class BlockCount[Example]:
    """What one worker counts in one block."""

    def __init__(self, page_count: int, described: set[Hashable]) -> None:
        self._page_count, self._described = page_count, described
        self.counts: dict[Hashable, _Count] = {}
        self.firsts: dict[Hashable, Example] = {}

    def add(
        self,
        key: Hashable,
        pages: range,
        first: Callable[[], Example],
        count: int = 1,
        *,
        doubtful: bool = False,
    ) -> None:
        """`first` is called only for a kind that is new."""
        if not (counted := self.counts.get(key)):
            counted = self.counts[key] = _Count()
            if key not in self._described and len(self._described) < MOST_GROUPS:
                self._described.add(key)
                self.firsts[key] = first()
        low, high = _zone(pages.start, self._page_count), _zone(pages.stop - 1, self._page_count)
        counted.count += count
        counted.doubtful += count * doubtful
        counted.zones |= (1 << high + 1) - (1 << low)


def take_census[Example](
    document: Document, count: Callable[[range, BlockCount[Example]], None]
) -> Iterator[Census[Example]]:
    """One census, each time that it has grown."""
    census: Census[Example] = Census()  # made as `Census[Example]`, it could not be pickled
    described, page_count = set[Hashable](), document.page_count

    def work(pages: range) -> tuple[dict[Hashable, _Count], dict[Hashable, Example]]:
        block = BlockCount[Example](page_count, described)
        count(pages, block)
        return block.counts, block.firsts

    tasks = [range(min(_FIRST_PAGES, page_count)), *split(range(_FIRST_PAGES, page_count), _BLOCK_PAGES)]
    with closing(ordered_map(work, tasks, worthwhile=4)) as results:
        for pages, (counts, firsts) in zip(tasks, results, strict=True):
            for key, counted in counts.items():
                if key in firsts and key not in census.groups and len(census.groups) < MOST_GROUPS:
                    census.groups[key] = Group(key, firsts[key])
                if group := census.groups.get(key):
                    group.count += counted.count
                    group.doubtful += counted.doubtful
                    group.zones |= counted.zones
                else:
                    census.ungrouped += counted.count
            census.fraction = pages.stop / page_count
            yield census
