"""One pass over a document, on all cores, that fills an index."""

from array import array
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from functools import reduce

from mojiscope.codes import Code
from mojiscope.document.pages import Document
from mojiscope.document.tally import Position, Tally, tally, tally_lines
from mojiscope.rules.catalogue import WHOLE_FILE_RULES, codes_of, load
from mojiscope.rules.model import Finding
from mojiscope.scan.examine import Examiner
from mojiscope.scan.index import UNEXAMINED, Index, Stretch
from mojiscope.system.parallel import ordered_map


def scan(
    examiner: Examiner, budget: int | None = None, *, lines: bool = True, skipped: int = 0
) -> Generator[Stretch]:
    """Tallies are always exact. Findings are counted until a worker has met `budget` of them.

    So many stretches are `skipped`.
    """
    document = examiner.document
    seen = examined = 0

    def scan_stretch(pages: range) -> Stretch:
        nonlocal seen, examined
        total, suspect_bits, may_have_nul = Tally(), 0, False
        counts: Counter[Code] = Counter()
        page_bits: Counter[Code | None] = Counter()
        page_counts = array("H", bytes(2 * len(pages)))
        for block_pages in document.block_ranges(pages):
            block = document.block(block_pages)
            counted = tally(block, lines=lines)
            total = total.then(counted)
            may_have_nul = may_have_nul or Code.MOJIBAKE not in examiner.codes or b"\0" in block.data
            suspects, odd = examiner.sifted(block, block_pages, counted.invalid)
            suspect_bits |= sum(1 << (page - pages.start) for page in {*suspects, *odd})
            for page in suspects:
                marks: set[Code | None] = {UNEXAMINED}
                count = -(-counted.invalid // len(block_pages)) or seen // max(examined, 1)
                if budget is None or seen < budget:
                    codes = [finding.code for finding in examiner.findings(document.page(page))]
                    counts.update(codes)
                    seen, examined = seen + len(codes), examined + 1
                    marks, count = set(codes), len(codes)
                page_counts[page - pages.start] = count
                for code in marks:
                    page_bits[code] |= 1 << (page - pages.start)
        end = document.page_start(pages.stop)
        return Stretch(
            pages,
            end,
            total,
            dict(counts),
            dict(page_bits),
            suspect_bits,
            page_counts if page_bits else (),
            may_have_nul,
        )

    return ordered_map(scan_stretch, document.stretch_ranges()[skipped:])


def whole_file_findings(examiner: Examiner, index: Index) -> list[Finding]:
    rules = (load(module) for module in WHOLE_FILE_RULES if codes_of(module) & examiner.codes)
    return [finding for rule in rules for finding in rule.find_after_scan(index.total, examiner.facts)]


def position_finder(document: Document) -> Callable[[int], Position]:
    """Counts lines only as far into the file as it is asked about."""

    def count_lines(pages: range) -> Stretch:
        tallies = (tally_lines(document.block(some)) for some in document.block_ranges(pages))
        return Stretch(pages, document.page_start(pages.stop), reduce(Tally.then, tallies), {}, {}, 0)

    index, stretches = Index(document), ordered_map(count_lines, document.stretch_ranges())

    def position(offset: int) -> Position:
        while not index.can_place(document.page_number(offset)):
            index.add(next(stretches))
        return index.position(offset)

    return position


def build_index(
    examiner: Examiner,
    budget: int | None = None,
    progress: Callable[[int], None] = lambda done: None,
    *,
    lines: bool = True,
) -> Index:
    index = Index(examiner.document)
    with closing(scan(examiner, budget, lines=lines)) as stretches:
        for stretch in stretches:
            index.add(stretch)
            progress(stretch.end)
    examiner.document.may_have_nul = any(stretch.may_have_nul for stretch in index.stretches)
    index.add_whole_file(whole_file_findings(examiner, index))
    return index
