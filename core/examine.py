"""The findings of a page, and the pages of a block that may have any.

Findings are defined page by page, so they depend neither on block size nor on who asks.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from mojiscope.core.charsets import Family
from mojiscope.core.document import Block, Document
from mojiscope.core.findings import binary, bom_conflict
from mojiscope.core.findings.catalogue import KINDS, module_named
from mojiscope.core.findings.facts import Facts
from mojiscope.core.findings.model import Advice, Finding, Severity

# Below this, looking at every page is quicker than importing NumPy.
SIEVE_SIZE = 3 << 20
_CODES_AT = {
    level: frozenset(code for code, kind in KINDS.items() if kind.severity <= level) for level in Severity
}
_NOTES_ON_LETTERS = ("look-alike", "not-nfc")


def severity_of(code: str, facts: Facts) -> Severity:
    return Severity.WARNING if code == "odd-space" and facts.is_script else KINDS[code].severity


def codes_at(level: Severity, facts: Facts) -> frozenset[str]:
    raised = facts.is_script and level is Severity.WARNING
    return _CODES_AT[level] | {"odd-space"} if raised else _CODES_AT[level]


def totals_by_severity(counts: Mapping[str, int], facts: Facts) -> dict[Severity, int]:
    return {
        s: sum(count for code, count in counts.items() if severity_of(code, facts) is s) for s in Severity
    }


def refusal(document: Document) -> Finding | None:
    """The one finding that stands for the whole file, when it is not text in this encoding at all."""
    return bom_conflict.find_at_start(document) or binary.find_at_start(document)


def describe(finding: Finding, facts: Facts) -> Advice:
    advice: Advice = module_named(KINDS[finding.code].module).describe(finding, facts)
    return advice


class Examiner:
    def __init__(self, facts: Facts, codes: frozenset[str]) -> None:
        self.facts, self.codes = facts, codes
        self.document = facts.document
        self._beyond_errors = not codes <= _CODES_AT[Severity.ERROR]

    def findings(self, page: Block) -> Iterator[Finding]:
        """Those that start on this page, each whole."""
        for finding in self.parts(page):
            if finding.code != "utf16-region":
                yield finding
            elif finding.offset == finding.detail.start:
                yield finding._replace(length=finding.detail.end - finding.offset)

    def parts(self, page: Block) -> list[Finding]:
        """In file order, with a UTF-16 region cut to the part that lies on this page."""
        found = self._run("invalid", page) if _has_faults(page) else []
        if self._beyond_errors:
            found = self._warnings(page, bool(found)) + found
        return sorted((finding for finding in found if finding.code in self.codes), key=_file_order)

    def _run(self, module: str, page: Block) -> list[Finding]:
        return list(module_named(module).find(page, self.facts))

    def _warnings(self, page: Block, has_faults: bool) -> list[Finding]:
        text = page.text
        modules = _triggered_modules(self.codes, text)
        if page.start == self.document.start and self.facts.is_script:
            modules.add("script_header")
        if not text.isascii():
            modules.update(KINDS[code].module for code in _NOTES_ON_LETTERS if code in self.codes)
        found = [finding for module in sorted(modules) for finding in self._run(module, page)]
        # Mojibake and UTF-16 explain the oddities inside them, whether or not they were asked for.
        if not text.isascii() and (found or "mojibake" in self.codes):
            found = _covering(self._run("mojibake", page), found)
        if self._could_hold_ascii(page):
            found = _covering(self._run("ascii_region", page), found)
        if self.document.charset.extends_ascii and (has_faults or self._could_hold_utf16(page)):
            found = _covering(self._run("utf16_region", page), found)
        return found

    def _could_hold_utf16(self, page: Block) -> bool:
        """UTF-16 has a NUL in every line end, so a page with none of either may lie inside a long line."""
        if b"\0" in page.data or b"\n" in page.data:
            return b"\0" in page.data
        return self.document.page_count > 1 or binary.control_count(page.data[:64]) > 0

    def _could_hold_ascii(self, block: Block) -> bool:
        if self.document.charset.family is not Family.UTF16 or "ascii-region" not in self.codes:
            return False
        return bool(module_named("ascii_region").LINE_END.search(block.data))

    def suspect_pages(self, block: Block, pages: range, invalid: int) -> range | list[int]:
        """The pages of a block that must be looked at. The others are proven to have no findings."""
        if invalid:
            return pages if self.codes else []
        if not self._beyond_errors:
            return []
        if not self._sieve_applies or self._could_hold_ascii(block):
            return pages
        is_utf8 = self.document.charset.family is Family.UTF8
        data = block.data if is_utf8 else block.text.encode()
        if b"\0" in data:
            return pages
        if data.isascii():
            return []
        from mojiscope.core.sieve import suspect_offsets

        # In another encoding an offset into UTF-8 does not tell the page.
        if (offsets := suspect_offsets(data, most=4 * len(pages) if is_utf8 else 0)) is None or (
            offsets and not is_utf8
        ):
            return pages
        return sorted({self.document.page_number(block.start + offset) for offset in offsets})

    @cached_property
    def _sieve_applies(self) -> bool:
        only_warnings = self.codes <= _CODES_AT[Severity.WARNING]
        return only_warnings and self.document.size >= SIEVE_SIZE and not self.facts.is_script


@cache
def _triggers(codes: frozenset[str], ascii_only: bool) -> tuple[dict[str, str], re.Pattern[str]]:
    modules = {
        c: KINDS[code].module for code in codes for c in KINDS[code].triggers if c.isascii() or not ascii_only
    }
    # Characters beyond U+FFFF would be tried one by one, unless they are given as a range.
    near, far = [c for c in modules if c <= "\uffff"], [c for c in modules if c > "\uffff"]
    members = "".join(near) + (f"{min(far)}-{max(far)}" if far else "")
    return modules, re.compile(f"[{members}]" if members else "^(?!)")


def _triggered_modules(codes: frozenset[str], text: str) -> set[str]:
    modules, pattern = _triggers(codes, text.isascii())
    return {modules[character] for character in modules.keys() & pattern.findall(text)}


def _has_faults(page: Block) -> bool:
    return not page.text.isascii() and page.replaced()[1] > 0


def _file_order(finding: Finding) -> tuple[int, int]:
    return finding.offset, -finding.length


def _covering(covers: list[Finding], others: list[Finding]) -> list[Finding]:
    if not (covers and others):
        return covers or others
    covered = {offset for cover in covers for offset in range(cover.offset, cover.end)}
    return covers + [other for other in others if covered.isdisjoint((other.offset, other.end - 1))]
