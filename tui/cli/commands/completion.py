"""`mojiscope completion`: a script for the shell."""

from argparse import ArgumentParser, Namespace

import shtab

from mojiscope.charsets.table import CHARSETS
from mojiscope.tui.cli.arguments import COMMANDS, parser_for

# The first word may be a file as well as a command, which shtab has no way to declare.
_FILES_FIRST_IN_BASH = "_shtab_mojiscope_pos_0_COMPGEN=_shtab_compgen_files"


def run(options: Namespace) -> int:
    inspector = parser_for(None)
    root = ArgumentParser("mojiscope")
    commands = root.add_subparsers()
    for name, (_, description, _) in COMMANDS.items():
        commands.add_parser(name, parents=[parser_for(name)], add_help=False, help=description)
    for action in inspector._actions:
        if action.option_strings and action.dest != "help":
            root._add_action(action)
    for parser in (root, *commands.choices.values()):
        for action in parser._actions:
            if action.metavar == "ENC":
                action.choices = list(CHARSETS)
            elif action.option_strings and "FILE" in str(action.metavar):
                vars(action)["complete"] = shtab.FILE
    print(shtab.complete(root, options.shell))
    if options.shell == "bash":
        print(_FILES_FIRST_IN_BASH)
    return 0
