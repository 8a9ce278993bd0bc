"""The findings of a page, and the pages of a block that may have any.

Findings are defined page by page, so they depend neither on block size nor on who asks.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from mojiscope.charsets.table import Family
from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.rules.catalogue import CODES, OPENING_RULES, PAGE_RULES, Covers, as_class, codes_of, load
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Advice, Finding, Rule, Severity
from mojiscope.scan.severity import codes_at, finding_severity
lazy from mojiscope.scan.prefilter import suspect_offsets

# Below this, looking at every page is quicker than importing NumPy.
SIEVE_SIZE = 3 << 20
# And below this, quicker than loading the rules that tell whether ASCII needs a look.
_FEW_PAGES = 4
_FEW_TRIGGERS = 2
_PRINTABLE = bytes(range(0x20, 0x7F))


def refusal(document: Document) -> Finding | None:
    """The one finding that stands for the whole file, when it is not text in this encoding at all."""
    return next(filter(None, (load(module).find_at_start(document) for module in OPENING_RULES)), None)


def describe(finding: Finding, facts: Facts) -> Advice:
    return finding.detail.advice(finding, facts)


class Examiner:
    def __init__(
        self, facts: Facts, codes: frozenset[Code], level: Severity = Severity.NOTE, *, whole_size: int = 0
    ) -> None:
        """It finds what has one of `codes` and is at least as grave as `level`.

        `whole_size` is that of a file which this document is only a part of.
        """
        self._is_large = max(whole_size, facts.document.size) >= SIEVE_SIZE
        self.facts, self.codes, self.level = facts, codes, level
        self.document = facts.document
        self._wanted_modules = {CODES[code].module for code in codes}
        self._beyond_errors = any(CODES[code].severity is not Severity.ERROR for code in codes)

    @classmethod
    def at_level(cls, facts: Facts, level: Severity, ignored: frozenset[Code] = frozenset()) -> Examiner:
        return cls(facts, codes_at(level, facts) - ignored, level)

    def findings(self, page: Block) -> Iterator[Finding]:
        """Those that start on this page, each whole."""
        for part in self.parts(page):
            if not part.goes_on:
                yield load(CODES[part.code].module).whole(part, self.facts) if part.end == page.end else part

    def parts(self, page: Block) -> list[Finding]:
        """In file order, each cut to the part that lies on this page. Their repairs add up to the whole one."""
        triggered = _triggered_modules(self.codes, page.text) if self._beyond_errors else set()
        found: list[Finding] = []
        for module, occasion, covers, _ in PAGE_RULES:
            is_needed = module in self._wanted_modules or (found and covers is Covers.ALWAYS)
            if is_needed and (occasion(page, self.facts) if occasion else module in triggered):
                new = list(load(module).find(page, self.facts))
                found = found + new if covers is Covers.NEVER else _covering(new, found)
        wanted = (one for one in found if one.code in self.codes and finding_severity(one) <= self.level)
        return sorted(wanted, key=_file_order)

    def suspect_pages(self, block: Block, pages: range, invalid: int) -> Sequence[int]:
        """The pages of a block that must be looked at. The others are proven to have no findings."""
        return self.sifted(block, pages, invalid)[0]

    def sifted(self, block: Block, pages: range, invalid: int) -> tuple[Sequence[int], Sequence[int]]:
        """The suspect pages, and some others that only the planner could find anything on."""
        if invalid:
            return pages if self.codes else [], []
        if not self._beyond_errors:
            return [], []
        is_utf8 = self.document.charset.family is Family.UTF8
        if not (self._sieve_applies and (self._is_large or (is_utf8 and len(pages) >= _FEW_PAGES))):
            return pages, []
        data = block.data if is_utf8 else block.text.encode()
        # The sieve sees only characters beyond ASCII, and of those only the ones that are warnings in any file.
        if b"\0" in data or any(
            rule.evades_sieve(block, data, self.facts, self.level) for rule in self._evaders
        ):
            return pages, []
        if (only := _only_triggers(self.codes)) is not None:
            is_triggered = any(trigger[0] in data and trigger in data for trigger in only)
            return pages if is_triggered else [], []
        if not self._is_large:
            return [number for number in pages if not _is_lines_of_ascii(self.document.page(number))], []
        if data.isascii():
            return [], []
        triggers, odd = suspect_offsets(data, 4 * len(pages), wants_odd=Code.MOJIBAKE in self.codes)
        # In another encoding an offset into UTF-8 does not tell the page.
        if not is_utf8:
            return [] if triggers == [] else pages, pages if odd else []
        return pages if triggers is None else _pages_at(triggers, block), _pages_at(odd, block)

    @cached_property
    def _evaders(self) -> list[Rule]:
        return [
            load(rule.module)
            for rule in PAGE_RULES
            if rule.can_evade_sieve and rule.module in self._wanted_modules
        ]

    @cached_property
    def _sieve_applies(self) -> bool:
        """It is blind to notes, so it serves only if the rule of each wanted note looks for itself."""
        self_reliant = {code for rule in PAGE_RULES if rule.can_evade_sieve for code in codes_of(rule.module)}
        notes = {code for code in self.codes if CODES[code].severity is Severity.NOTE}
        return notes <= self_reliant


@cache
def _only_triggers(codes: frozenset[Code]) -> list[bytes] | None:
    """If so few characters can lead to a finding that it is quickest to look for each."""
    ruled = {rule.module for rule in PAGE_RULES if not rule.occasion or rule.can_evade_sieve}
    triggers = frozenset().union(*(CODES[code].triggers for code in codes))
    if (
        len(triggers) > _FEW_TRIGGERS
        or Code.MOJIBAKE in codes
        or any(CODES[code].module not in ruled for code in codes)
    ):
        return None
    return [trigger.encode() for trigger in triggers]


def _pages_at(offsets: list[int], block: Block) -> list[int]:
    return sorted({block.document.page_number(block.start + offset) for offset in offsets})


def _is_lines_of_ascii(page: Block) -> bool:
    return page.data.isascii() and b"\n" in page.data


@cache
def _triggers(codes: frozenset[Code], ascii_only: bool) -> tuple[dict[str, str], re.Pattern[str]]:
    infos = [CODES[code] for code in codes]
    modules = {c: info.module for info in infos for c in info.triggers if c.isascii() or not ascii_only}
    return modules, re.compile(f"[{as_class(modules)}]" if modules else "^(?!)")


def _triggered_modules(codes: frozenset[Code], text: str) -> set[str]:
    modules, pattern = _triggers(codes, text.isascii())
    # The pattern is slow, and most of most pages is printable ASCII, which triggers nothing.
    rest = text.encode(errors="surrogatepass").translate(None, _PRINTABLE).decode(errors="surrogatepass")
    return {modules[character] for character in set(pattern.findall(rest))}


def _file_order(finding: Finding) -> tuple[int, int]:
    return finding.offset, -finding.length


def _covering(covers: list[Finding], others: list[Finding]) -> list[Finding]:
    if not (covers and others):
        return covers or others
    covered = {offset for cover in covers for offset in range(cover.offset, cover.end)}
    return covers + [other for other in others if covered.isdisjoint((other.offset, other.end - 1))]
