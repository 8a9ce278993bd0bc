"""`mojiscope mend`: find what happened to a file, and convert it with the plan that undoes that."""

from argparse import Namespace

from mojiscope.errors import Problem
from mojiscope.tui.cli.commands import encodings
from mojiscope.tui.cli.commands.convert import Convert
from mojiscope.tui.cli.commands.files import has_folders
from mojiscope.tui.cli.commands.mend_report import MendReport
lazy from mojiscope.tui.cli.commands.mend_tree import MendTree


def run(options: Namespace) -> int:
    if options.list:
        return encodings.run(options)
    if options.stream:
        raise Problem(
            "mend needs the whole file, so it cannot go with --stream; use convert, with -f or --fallback"
        )
    if has_folders(options):
        return MendTree(options).run()
    return Convert(options, MendReport).run()
