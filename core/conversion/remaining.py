"""What is still in an output that may be meant, and so is not changed unasked."""

from collections import Counter

from mojiscope.charsets.aliases import Choice
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import UTF8, Charset
from mojiscope.codes import Code
from mojiscope.document.pages import Block, Document
from mojiscope.document.source import Source
from mojiscope.document.tally import is_worth_vectors, tally
from mojiscope.rules.catalogue import CODES
from mojiscope.rules.facts import Facts
from mojiscope.scan.examine import Examiner
lazy from mojiscope.unicode.gist import gist_of
lazy from mojiscope.unicode.vector import count_characters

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
    invalid = tally(block, lines=False).invalid
    found = Counter(
        finding.code
        for number in examiner.suspect_pages(block, pages, invalid)
        for finding in examiner.findings(text.page(number))
    )
    found[Code.ODD_SPACE] = _odd_space_count(block)
    return +found


def _odd_space_count(block: Block) -> int:
    spaces = CODES[Code.ODD_SPACE].triggers
    if block.document.charset is UTF8 and is_worth_vectors(block):
        return count_characters(gist_of(block.data).data, spaces)
    text = block.decode("replace")
    return 0 if text.isascii() else sum(text.count(space) for space in spaces if space in text)
