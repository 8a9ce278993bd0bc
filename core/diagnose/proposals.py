"""The histories worth weighing for a sample. There are millions, so most are set aside by single characters."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress, islice

from mojiscope.charsets.table import CHARSETS, UTF8, WINDOWS_1252, Charset
from mojiscope.diagnose.prices import Prices, misreading_rarity
from mojiscope.diagnose.rough import (
    FAMILIES,
    FAULT,
    READINGS,
    Rough,
    line_costs,
    rough_readings,
    standing_costs,
)
from mojiscope.history.misreaders import FOREIGN, misreader_for
from mojiscope.history.model import History, Misreading, Wear
from mojiscope.history.rejoining import CESU_PAIR
from mojiscope.history.undo import LEFTOVER, is_flawless, undo
from mojiscope.language.model import Costs
from mojiscope.unicode.vector import np

_PLAIN_READINGS = list(map(History, READINGS))
_MISREADERS = sorted(READINGS, key=misreading_rarity)

_WORN = re.compile(rb"[\xc2-\xc5][ ?]|\xe2\x80\?|\?[\xa1-\xaa\xad-\xba\xbc]|" + CESU_PAIR)
# What single characters do not show: box drawing is cheap only in a row, and a tone mark only after a vowel.
_TELLTALES = {
    re.compile(rb"\xc4{4}|\xcd{4}"): "ibm437 ibm850 ibm852 ibm866",
    re.compile(rb"[aeiouy\xe2\xe3\xea\xf4\xf5\xfd][\xcc\xd2\xde\xec\xf2]"): "windows-1258",
}
_DEEPEST = 5
# How many are kept at each step of the search.
_READINGS, _LEGACY_MISREADINGS, _UTF8_MISREADINGS, _MISREADERS_TRIED = 9, 6, 3, 6
# Single characters say little of so few bytes, and weighing them is cheap, so then more are kept.
_FEW_BYTES = 100


@lru_cache(maxsize=1 << 8)
def _misread_as(page: Charset, history: History) -> list[History]:
    """For each of READINGS, the history that goes on to that as the original."""
    return [history.and_before(Misreading(charset, page)) for charset in READINGS]


class Proposer:
    """Looks for something better than a history, for the lines that it leaves odd."""

    def __init__(self, lines: Sequence[bytes], history: History, prices: Prices) -> None:
        self._lines, self._history, self._prices = lines, history, prices
        self._joined = b"\n".join(lines)
        self._text = undo(self._joined, history).replace(LEFTOVER, "")

    @cached_property
    def _standing(self) -> Costs:
        return standing_costs(self._text)

    def readings(self) -> list[History]:
        found = self._shortlist(_PLAIN_READINGS, rough_readings([self._joined], self._standing), _READINGS)
        with_losses = (
            [History(wear=Wear.LOST)] if re.search(rb"\?[\x80-\xbf]|[\x80-\xff]\?", self._joined) else []
        )
        for telltale, names in _TELLTALES.items():
            found += [History(CHARSETS[name]) for name in names.split() if telltale.search(self._joined)]
        return [*found, History(WINDOWS_1252), *map(History, sorted(self._prices.labelled)), *with_losses]

    def wider_kin(self) -> list[History]:
        """The same history, from an original encoding with more characters."""
        history = self._history
        kin = () if is_flawless(self._text) else FAMILIES.get(history.original, ())
        if not history.misreadings:
            return [History(charset) for charset in kin]
        *later, first = history.misreadings
        return [history._replace(misreadings=(*later, first._replace(written_in=charset))) for charset in kin]

    def other_misreaders(self) -> list[History]:
        """The same history through another page, where this one lacks some of the characters."""
        history = self._history
        if not history.misreadings or LEFTOVER not in undo(self._joined, history):
            return []
        *later, first = history.misreadings
        misread = undo(self._joined, history._replace(misreadings=tuple(later))).replace(LEFTOVER, "")
        able = (page for page in _MISREADERS if misreader_for(page).bytes_of(misread) is not None)
        steps = (first._replace(read_as=page) for page in islice(able, _MISREADERS_TRIED // 2))
        return [
            history._replace(misreadings=(*later, step))
            for step in steps
            if step.read_as is not step.written_in
        ]

    def misreadings(self, *, only_utf8: bool = False) -> list[History]:
        """The histories that go on where this one ends."""
        if len(self._history.misreadings) >= _DEEPEST:
            return []
        pages: dict[bytes, Charset] = {}
        for page in _MISREADERS:
            pages.setdefault(misreader_for(page).lenient_bytes_of(self._text), page)
        pages.pop(self._joined, None)  # to be read and saved in one encoding changes nothing
        of_utf8, of_legacy = self._of_utf8(pages), [] if only_utf8 else self._of_legacy(pages)
        worn = [worn for history in of_utf8[:2] for worn in self._worn(history)]
        # Between two legacy encodings, the result of the first undoing is no better than what it came from.
        again = [history.and_before(history.misreadings[-1]) for history in of_legacy[:1]]
        deeper = [deeper for history in of_utf8 for deeper in self._repeated(history)]
        return [*of_utf8, *deeper, *worn, *of_legacy, *again]

    def _repeated(self, history: History) -> Iterator[History]:
        """The same misreading again, for as long as that fits some line. The layers between are garbage."""
        while len(history.misreadings) < _DEEPEST:
            history = history.and_before(history.misreadings[-1])
            if not any(map(is_flawless, undo(self._joined, history).split("\n"))):
                return
            yield history

    def _worn(self, history: History) -> Iterator[History]:
        """Each kind of wear that explains more than the milder ones, or explains it otherwise."""
        seen = {undo(self._joined, history)}
        for wear in (Wear.SPACES, Wear.SQUEEZED, Wear.LOST) if LEFTOVER in min(seen) else ():
            if (text := undo(self._joined, history._replace(wear=wear))) not in seen:
                seen.add(text)
                yield history._replace(wear=wear)

    def _of_utf8(self, pages: dict[bytes, Charset]) -> list[History]:
        # What wear did to the commonest characters is made good, so that they count for the page.
        restored = {
            page: _WORN.sub("é".encode(), data).replace(FOREIGN, b"\xff") for data, page in pages.items()
        }
        shaped = {page: data for page, data in restored.items() if not data.decode(errors="ignore").isascii()}
        if not shaped:
            return []
        costs = line_costs(b"\n".join(shaped.values()).decode(errors="surrogateescape")).reshape(
            len(shaped), -1
        )
        is_near = np.asarray((costs < self._standing + FAULT).any(axis=1))
        histories = [
            self._history.and_before(Misreading(UTF8, page)) for page in compress(shaped, is_near.tolist())
        ]
        rough = Rough(costs[is_near], np.minimum(costs[is_near], self._standing).sum(axis=1))
        return list(dict.fromkeys([*self._shortlist(histories, rough, _UTF8_MISREADINGS), *histories[:1]]))

    def _of_legacy(self, pages: dict[bytes, Charset]) -> list[History]:
        # Garbage tends to hold characters that only the page which made it has.
        fitting = sorted(pages, key=lambda data: data.count(FOREIGN))[:_MISREADERS_TRIED]
        if not (
            samples := [data for data in dict.fromkeys([*fitting, next(iter(pages))]) if not data.isascii()]
        ):
            return []
        histories = [history for data in samples for history in _misread_as(pages[data], self._history)]
        is_other = [charset is not pages[data] for data in samples for charset in READINGS]
        rough = Rough(*(costs[is_other] for costs in rough_readings(samples, self._standing)))
        return self._shortlist(list(compress(histories, is_other)), rough, _LEGACY_MISREADINGS)

    def _shortlist(self, histories: Sequence[History], rough: Rough, count: int) -> list[History]:
        """The best for all the lines, and then those that do most for the lines left. Each reads differently."""
        if not histories:
            return []
        if len(self._joined) < _FEW_BYTES:
            count *= 3
        prices = np.array(list(map(self._prices.of, histories)), np.float32)
        chosen: dict[str, int] = {}

        def take(number: int) -> None:
            text = undo(self._joined, histories[number])
            if text not in chosen or prices[number] < prices[chosen[text]]:
                chosen[text] = number

        ranking = np.argsort(rough.totals + prices, kind="stable").tolist()
        for number in ranking[: 3 * count]:
            if len(chosen) < count:
                take(number)
        explained = np.minimum(self._standing, rough.line_costs[ranking[0]])
        gains = np.maximum(explained - rough.line_costs, 0).sum(axis=1) - prices / 2
        for number in np.argsort(-gains, kind="stable")[: count // 3 + 1].tolist():
            if gains[number] > 0:
                take(number)
        return [histories[number] for number in chosen.values()]
