"""What is still in an output that may be meant, and so is not changed unasked."""

from collections import Counter

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import Charset
from mojiscope.codes import Code
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.rules.catalogue import CODES
from mojiscope.rules.facts import Facts
from mojiscope.scan.examine import Examiner

_JUDGED = frozenset(
    {Code.NUL, Code.STRAY_BOM, Code.REPLACEMENT_CHARACTER, Code.C1_CONTROL, Code.BIDI_CONTROL, Code.ZERO_WIDTH,
     Code.DOUBLED_CR, Code.LONE_SURROGATE}
)  # fmt: skip


def remaining_in(output: bytes, target: Charset, source: Document) -> Counter[Code]:
    """Of one block's output, which has no BOM of its own."""
    # The line end in front keeps a stray BOM from passing for the file's own.
    text = Document(
        Source(source.source.content_name, decoder_for(target).encode("\n") + output), Choice(target)
    )
    examiner, pages = Examiner(Facts(text), _JUDGED, whole_size=source.size), range(text.page_count)
    block = text.block(pages)
    plain, invalid = block.replaced()
    found = Counter(
        finding.code
        for number in examiner.suspect_pages(block, pages, invalid)
        for finding in examiner.findings(text.page(number))
    )
    if not plain.isascii():
        found[Code.ODD_SPACE] = sum(
            plain.count(space) for space in CODES[Code.ODD_SPACE].triggers if space in plain
        )
    return +found
