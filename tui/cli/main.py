"""The `mojiscope` command: pick what to run, and turn every way of ending into an exit status."""

import gc
import os
import signal
import sys
from contextlib import redirect_stdout, suppress
from importlib import import_module
from io import StringIO
from typing import NoReturn

from mojiscope.errors import Problem, describe_bug
from mojiscope.system.processes import ENDING_SIGNALS
from mojiscope.tui.cli.arguments import COMMANDS, parser_for
from mojiscope.tui.cli.console import complain, prepare_streams
lazy from mojiscope.tui.cli.commands import pre_commit

# iconv's options with no command: a script that only changed the program's name.
_CONVERT_ONLY = ("-o", "--output", "-c", "-l", "--list")


def _stop(number: int, frame: object) -> NoReturn:
    """Unwind, so that temporary files and workers are cleaned up."""
    raise SystemExit(128 + number)


def _command_in(words: list[str]) -> tuple[str | None, list[str]]:
    if words and words[0] in COMMANDS:
        return words[0], words[1:]
    names_target = any(word.startswith(("-t", "--to")) for word in words)
    is_iconv = any(word.split("=")[0] in _CONVERT_ONLY for word in words) or (
        names_target and not sys.stdout.isatty()
    )
    return "convert" if is_iconv else None, words


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["--pre-commit"]:
        return pre_commit.run(words[1:])
    command, words = _command_in(words)
    parser = parser_for(command)
    try:
        # argparse would hide a failure to print --help or --version.
        with redirect_stdout(StringIO()) as answer:
            options = parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
    except SystemExit as ending:
        if ending.code:
            raise
        sys.stdout.write(answer.getvalue())
        return 0
    status: int = import_module(f"mojiscope.tui.cli.commands.{command or 'inspect'}").run(options)
    return status


def run(words: list[str]) -> int:
    try:
        status = _dispatch(words)
        sys.stdout.flush()
        return status
    except Problem as problem:
        complain(problem)
    except BrokenPipeError:
        # The reader has all it wants: end as other Unix tools do.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGPIPE)
    except OSError as error:
        where = f"{error.filename}: {error.strerror}; check the path"
        complain(where if error.filename else f"output failed: {error.strerror}; check where it is sent")
    except Exception as error:
        complain(describe_bug(error))
    return 2


def main() -> NoReturn:
    gc.set_threshold(20_000)  # importing makes many objects and no garbage
    # No linear algebra is done here, and NumPy's idle BLAS threads slow its import and the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        for number in ENDING_SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, _stop)
        status = run(sys.argv[1:])
        with suppress(OSError):
            sys.stdout.flush()
    except SystemExit as ending:
        status = int(ending.code or 0)
    # Everything is closed by now, and tearing the interpreter down takes a tenth of a short run.
    os._exit(status)
