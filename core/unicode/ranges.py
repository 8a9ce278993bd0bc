"""A character's script and block, which `unicodedata2` lacks.

The table is from the Unicode Character Database 18.0 (© Unicode, Inc.); tests/scripts_and_blocks.py writes it.
"""

import json
import lzma
from bisect import bisect_right
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_name("ranges.xz")


class _Run(NamedTuple):
    first: int  # it goes on to the next run's first code point
    name: str


@cache
def _table() -> dict[str, list[_Run]]:
    stored = json.loads(lzma.decompress(TABLE.read_bytes()))
    return {name: [_Run(*run) for run in runs] for name, runs in stored.items()}


def _name_in(runs: list[_Run], character: str) -> str:
    return runs[bisect_right(runs, ord(character), key=lambda run: run.first) - 1].name


def script_of(character: str) -> str:
    return _name_in(_table()["script"], character)


def block_of(character: str) -> str:
    return _name_in(_table()["block"], character)
