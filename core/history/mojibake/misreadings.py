"""The code pages that UTF-8 is mistaken for, and what its bytes look like in each."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby

from mojiscope.charsets.table import CHARSETS

# Where two give the same repair, the earlier one is named.
MISREADINGS = (
    "windows-1252",
    "iso-8859-1",
    "windows-1251",
    "ibm437",
    "ibm850",
    "macintosh",
    "koi8-r",
    "windows-1250",
)

CONTINUATION_BYTES = slice(0x80, 0xC0)
LEAD_BYTES = slice(0xC2, 0xF5)


@cache
def byte_table(misreading: str) -> str:
    """The character for each byte. Undefined bytes are C1 controls, as on Windows."""
    table = bytes(range(256)).decode(CHARSETS[misreading].codec, "replace")
    while (byte := table.find("\ufffd")) >= 0:
        table = table.replace("\ufffd", chr(byte), 1)
    return table


def describe_chain(chain: Sequence[str]) -> str:
    """For example "UTF-8 read as windows-1252, twice"."""
    steps = []
    for misreading, repeats in groupby(chain):
        count = len(list(repeats))
        steps.append(misreading + {1: "", 2: ", twice"}.get(count, f", {count} times"))
    return "UTF-8 read as " + ", then as ".join(steps)
