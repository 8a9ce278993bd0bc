"""Write the table of scripts and blocks: python -m tests.scripts_and_blocks

The facts are those of Scripts.txt and Blocks.txt in the Unicode Character Database (© Unicode, Inc.,
https://www.unicode.org/license.txt), read from the copy in fontTools.
"""

import json
import lzma
import sys
from itertools import groupby

from fontTools.unicodedata import block, script, script_name

from mojiscope.unicode.ranges import TABLE


def runs(name_of):
    """The first code point and the name of each run of one name."""
    named = groupby(range(sys.maxunicode + 1), lambda code: name_of(chr(code)))
    return [(next(codes), name) for name, codes in named]


if __name__ == "__main__":
    table = {"script": runs(lambda character: script_name(script(character))), "block": runs(block)}
    TABLE.write_bytes(lzma.compress(json.dumps(table).encode()))
