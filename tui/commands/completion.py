"""`mojiscope completion`: a script for the shell."""

from argparse import ArgumentParser, Namespace

import shtab

from mojiscope.core.charsets import CHARSETS
from mojiscope.tui.arguments import COMMANDS, parser_for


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
    # The first word may be a file as well as a command.
    print(
        shtab.complete(root, options.shell).replace(
            "complete -o filenames", "complete -o default -o filenames"
        )
    )
    return 0
