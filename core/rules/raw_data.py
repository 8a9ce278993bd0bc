"""Files with no known signature that are still no text."""

from mojiscope.charsets.table import UNICODE_FORMS
from mojiscope.rules.binary import CONTROLS, control_count
from mojiscope.rules.facts import Facts

# Text may use a few controls a great deal, as separators or padding. Data uses many.
_LEAST_KINDS = 5


def looks_like_data(facts: Facts) -> bool:
    document, head = facts.document, facts.document.head
    if document.reading.bom or control_count(head) < max(3, len(head) // 25):
        return False
    if not head.strip(b"\0"):
        return True
    for region in reversed(
        facts.utf16_regions(document.first_page) if document.charset.extends_ascii else []
    ):
        head = head[: region.start] + head[region.end :]
    if len(set(head).intersection(CONTROLS)) < _LEAST_KINDS or control_count(head) < len(head) // 25:
        return False
    return not any(is_printable(head.decode(form.codec, "replace")[:-1]) for form in UNICODE_FORMS[1:])


def is_printable(text: str) -> bool:
    """Random 16-bit units hit surrogates, private use and unassigned code points; text does not."""
    return "\ufffd" not in text and sum(not (c.isprintable() or c.isspace()) for c in text) <= len(text) // 50
