"""`mojiscope --pre-commit`: `check`, for words that pre-commit has run together.

It passes the hook's `args` and then the file names with no `--` between, and a file may be named like an option.
"""

import os
from argparse import Namespace

from mojiscope.document.source import STDIN
from mojiscope.errors import Problem
from mojiscope.tui.cli.arguments import parser_for
from mojiscope.tui.cli.commands.check import Check


def run(words: list[str]) -> int:
    first = len(words)
    while first and os.path.isfile(words[first - 1]):
        first -= 1
    try:
        options = _options(words, first)
    except Problem:
        options = _options(words, first + 1)  # the last option's value is also the name of a file
    return Check(options, only_plain_text=True).run()


def _options(words: list[str], first_file: int) -> Namespace:
    options = parser_for("check").parse_args(words[:first_file])
    options.paths = options.paths + [f"./{name}" if name == STDIN else name for name in words[first_file:]]
    return options
