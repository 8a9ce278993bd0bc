"""`mojiscope FILE`: start the inspector."""

import os
import stat
from argparse import Namespace

from mojiscope.charsets.aliases import resolve
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Bom, Newline
from mojiscope.conversion.settings import Settings
from mojiscope.document.declared import Chooser, chooser_for, declared
from mojiscope.document.pages import Document
from mojiscope.document.source import STDIN, Source, Spool, open_source
from mojiscope.document.user_input import parse_place
from mojiscope.errors import Problem
from mojiscope.tui.cli.screen import prepare_terminal, require_terminal, run_app, wants_ascii
from mojiscope.tui.model.state import State
lazy from mojiscope.tree.walk import Walk
lazy from mojiscope.tui.app import InspectorApp
lazy from mojiscope.tui.cli.commands import diff
lazy from mojiscope.tui.cli.commands.files import opened
lazy from mojiscope.tui.folder_app import FolderApp
lazy from mojiscope.tui.model.folder import Request


def run(options: Namespace) -> int:
    if options.diff:
        return diff.run(options)
    target = None if options.target.lower() == "same" else resolve(options.target)
    choose = chooser_for(options.source)
    plan = Plan(target, Bom(options.bom) if options.bom else None, Newline(options.newline))
    if len(options.files) > 1 or any(name != STDIN and os.path.isdir(name) for name in options.files):
        return _show_folder(options, choose, plan)
    start_at = parse_place(options.at) if options.at else None
    path = options.files[0] if options.files else None if os.isatty(0) else STDIN
    source = Source("no file", b"") if path is None or path == STDIN else _opened(path, options)
    require_terminal()
    spool = None
    if path == STDIN:
        if os.isatty(0):
            raise Problem(
                "standard input is the terminal; pipe a file in, or run `mojiscope` for the scratchpad"
            )
        needs_all = options.unpack or choose is declared
        spool = None if needs_all or _is_file_or_device(0) else Spool(STDIN, os.dup(0))
        source = spool.so_far() if spool else _opened(STDIN, options)
    settings = Settings(choose(source), plan)
    settings.plan.validate(Document(source, settings.source))
    prepare_terminal()
    app = InspectorApp(
        source,
        State(settings),
        ascii_only=wants_ascii(options),
        start_at=start_at,
        spool=spool,
        asks_for_file=path is None,
    )
    return run_app(app)


def _opened(path: str, options: Namespace) -> Source:
    if not options.unpack:
        return open_source(path, pipes=False)
    return opened(path, options, pipes=False)


def _show_folder(options: Namespace, choose: Chooser, plan: Plan) -> int:
    if options.at or STDIN in options.files:
        raise Problem("--at and standard input go with one file; name just that one")
    for name in options.files:
        if not os.path.isdir(name):
            open_source(name, pipes=False).close()
    prepare_terminal()
    walk = Walk(no_ignore=options.no_ignore, exclude=options.exclude)
    request = Request(options.files, walk, choose, plan, options.unpack)
    return run_app(FolderApp(request, ascii_only=wants_ascii(options)))


def _is_file_or_device(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISREG(mode) or stat.S_ISCHR(mode)
