"""`mojiscope FILE`: start the inspector."""

import os
import stat
from argparse import Namespace

from mojiscope.charsets.aliases import resolve
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Bom, Newline
from mojiscope.conversion.settings import Settings
from mojiscope.document.pages import Document
from mojiscope.document.source import STDIN, Source, Spool, open_source
from mojiscope.document.user_input import parse_place
from mojiscope.errors import Problem
from mojiscope.tui.cli.screen import prepare_terminal, require_terminal, run_app, wants_ascii
from mojiscope.tui.model.state import State


def run(options: Namespace) -> int:
    if options.diff:
        from mojiscope.tui.cli.commands import diff

        return diff.run(options)
    target = None if options.target.lower() == "same" else resolve(options.target)
    settings = Settings(
        resolve(options.source) if options.source else None,
        Plan(target, Bom(options.bom) if options.bom else None, Newline(options.newline)),
    )
    start_at = parse_place(options.at) if options.at else None
    path = options.files[0] if options.files else None if os.isatty(0) else STDIN
    source = Source("no file", b"") if path in (None, STDIN) else open_source(path, pipes=False)
    require_terminal()
    spool = None
    if path == STDIN:
        if os.isatty(0):
            raise Problem(
                "standard input is the terminal; pipe a file in, or run `mojiscope` for the scratchpad"
            )
        spool = None if _is_file_or_device(0) else Spool(STDIN, os.dup(0))
        source = spool.so_far() if spool else open_source(STDIN)
    settings.plan.validate(Document(source, settings.source))
    prepare_terminal()
    from mojiscope.tui.app import InspectorApp

    app = InspectorApp(
        source,
        State(settings),
        ascii_only=wants_ascii(options),
        start_at=start_at,
        spool=spool,
        asks_for_file=path is None,
    )
    return run_app(app)


def _is_file_or_device(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISREG(mode) or stat.S_ISCHR(mode)
