"""The findings of a page, and the pages of a block that may have any.

Findings are defined page by page, so they depend neither on block size nor on who asks.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from mojiscope.charsets.table import Family
from mojiscope.document.pages import Block, Document
from mojiscope.document.tally import VECTOR_SIZE
from mojiscope.rules import binary, bom_conflict
from mojiscope.rules.catalogue import KINDS, as_class, module_named
from mojiscope.rules.facts import END_MARK, Facts
from mojiscope.rules.model import Advice, Finding, Severity
from mojiscope.rules.surroundings import Piece

# Below this, looking at every page is quicker than importing NumPy.
SIEVE_SIZE = 3 << 20
_CODES_AT = {
    level: frozenset(code for code, kind in KINDS.items() if kind.severity <= level) for level in Severity
}
_NOTES_ON_LETTERS = ("look-alike", "not-nfc")
# What the sieve and the searches beside it can rule out.
_SIEVED = _CODES_AT[Severity.WARNING] | {"dos-eof"}
# Not a code but a condition among them: of the odd spaces, only those that indent YAML are wanted.
_ONLY_ODD_INDENTS = "odd-space in indentation"


def severity_of(code: str, facts: Facts) -> Severity:
    """The gravest that a finding with this code can be in this file."""
    is_raised = code == "odd-space" and (facts.is_script or facts.is_yaml)
    return Severity.WARNING if is_raised else KINDS[code].severity


def finding_severity(finding: Finding, facts: Facts) -> Severity:
    if finding.code == "odd-space" and not (facts.is_script or finding.detail.indents_yaml):
        return Severity.NOTE
    return severity_of(finding.code, facts)


def codes_at(level: Severity, facts: Facts) -> frozenset[str]:
    if level is not severity_of("odd-space", facts) or level is Severity.NOTE:
        return _CODES_AT[level]
    return _CODES_AT[level] | ({"odd-space"} if facts.is_script else {"odd-space", _ONLY_ODD_INDENTS})


def totals_by_severity(counts: Mapping[str, int], examiner: "Examiner") -> dict[Severity, int]:
    facts = examiner.facts
    totals = {
        s: sum(count for code, count in counts.items() if severity_of(code, facts) is s) for s in Severity
    }
    has_both_kinds = facts.is_yaml and not facts.is_script and _ONLY_ODD_INDENTS not in examiner.codes
    if has_both_kinds and (odd_spaces := counts.get("odd-space")):
        notes = max(odd_spaces - facts.odd_indent_count, 0)
        totals[Severity.WARNING] -= notes
        totals[Severity.NOTE] += notes
    return totals


def goes_on(part: Finding) -> bool:
    """Whether this is the rest of a finding that starts on an earlier page."""
    if part.code == "utf16-region":
        return bool(part.offset > part.detail.start)
    return isinstance(part.detail, Piece) and part.detail.goes_on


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
        return (self._whole(part, page) for part in self.parts(page) if not goes_on(part))

    def _whole(self, finding: Finding, page: Block) -> Finding:
        if finding.code == "utf16-region":
            return finding._replace(length=finding.detail.end - finding.offset)
        while isinstance(finding.detail, Piece) and finding.end == page.end < self.document.size:
            page = self.document.page_at(page.end)
            rest = next(module_named(KINDS[finding.code].module).find(page, self.facts), None)
            if rest and goes_on(rest):
                finding = finding._replace(length=rest.end - finding.offset, repair=rest.repair)
        return finding

    def parts(self, page: Block) -> list[Finding]:
        """In file order, each cut to the part that lies on this page. Their repairs add up to the whole one."""
        found = self._run("invalid", page) if _has_faults(page) else []
        if self._beyond_errors:
            found = self._warnings(page, bool(found)) + found
        if _ONLY_ODD_INDENTS in self.codes:
            found = [f for f in found if finding_severity(f, self.facts) <= Severity.WARNING]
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
        if "doubled-cr" in self.codes and ("\r\r\n" in text or self._cuts_doubled_cr(page)):
            modules.add("doubled_cr")
        found = [finding for module in sorted(modules) for finding in self._run(module, page)]
        if text.endswith(END_MARK):
            found = _covering(self._run("dos_eof", page), found)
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

    def _cuts_doubled_cr(self, block: Block) -> bool:
        cr = self.document.seams.cr
        if not (block.data.startswith(cr) or block.data.endswith(cr)):
            return False
        return any(
            module_named("doubled_cr").is_cut_at(edge, self.facts) for edge in (block.start, block.end)
        )

    def _has_doubled_cr(self, utf8: bytes) -> bool:
        if b"\r" not in utf8:
            return False
        if self.document.size < VECTOR_SIZE:
            return b"\r\r\n" in utf8
        from mojiscope.unicode.vector import has_repeated

        return has_repeated(utf8, ord("\r")) and b"\r\r\n" in utf8

    def _has_what_the_sieve_misses(self, block: Block, utf8: bytes) -> bool:
        """It sees only characters beyond ASCII, and of those only the ones that are warnings in any file."""
        codes = self.codes
        return (
            b"\0" in utf8
            or ("doubled-cr" in codes and (self._has_doubled_cr(utf8) or self._cuts_doubled_cr(block)))
            or ("dos-eof" in codes and utf8.endswith(END_MARK.encode()))
            or (_ONLY_ODD_INDENTS in codes and bool(module_named("odd_space").yaml_indents(block)))
        )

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
        if self._has_what_the_sieve_misses(block, data):
            return pages
        if data.isascii():
            return []
        from mojiscope.scan.prefilter import suspect_offsets

        # In another encoding an offset into UTF-8 does not tell the page.
        if (offsets := suspect_offsets(data, most=4 * len(pages) if is_utf8 else 0)) is None or (
            offsets and not is_utf8
        ):
            return pages
        return sorted({self.document.page_number(block.start + offset) for offset in offsets})

    @cached_property
    def _sieve_applies(self) -> bool:
        codes = (
            self.codes - {"odd-space", _ONLY_ODD_INDENTS} if _ONLY_ODD_INDENTS in self.codes else self.codes
        )
        return codes <= _SIEVED and self.document.size >= SIEVE_SIZE and not self.facts.is_script


@cache
def _triggers(codes: frozenset[str], ascii_only: bool) -> tuple[dict[str, str], re.Pattern[str]]:
    kinds = [kind for code, kind in KINDS.items() if code in codes]
    modules = {c: kind.module for kind in kinds for c in kind.triggers if c.isascii() or not ascii_only}
    return modules, re.compile(f"[{as_class(modules)}]" if modules else "^(?!)")


def _triggered_modules(codes: frozenset[str], text: str) -> set[str]:
    modules, pattern = _triggers(codes, text.isascii())
    return {modules[character] for character in set(pattern.findall(text))}


def _has_faults(page: Block) -> bool:
    return not page.text.isascii() and page.replaced()[1] > 0


def _file_order(finding: Finding) -> tuple[int, int]:
    return finding.offset, -finding.length


def _covering(covers: list[Finding], others: list[Finding]) -> list[Finding]:
    if not (covers and others):
        return covers or others
    covered = {offset for cover in covers for offset in range(cover.offset, cover.end)}
    return covers + [other for other in others if covered.isdisjoint((other.offset, other.end - 1))]
