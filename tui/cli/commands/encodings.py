"""`mojiscope encodings`: what can be read and written."""

from argparse import Namespace

from mojiscope.charsets.aliases import labels_of
from mojiscope.charsets.table import CHARSETS
from mojiscope.tui.cli.console import print_json, say


def run(options: Namespace) -> int:
    for charset in CHARSETS.values():
        if options.json:
            facts = {"encoding": charset.name, "codec": charset.codec, "family": charset.family.value}
            print_json({**facts, "description": charset.title, "labels": labels_of(charset)})
        else:
            say((f"{charset.name:<17}", "title"), (f"{charset.codec:<16}", "label"), charset.title)
    return 0
