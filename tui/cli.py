"""The `mojiscope` command: pick what to run, and turn every way of ending into an exit status."""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from mojiscope.core.errors import Problem, describe_bug
from mojiscope.tui.arguments import COMMANDS, parser_for
from mojiscope.tui.console import complain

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


def run(words: list[str]) -> int:
    try:
        command, words = _command_in(words)
        parser = parser_for(command)
        options = parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
        status: int = import_module(f"mojiscope.tui.commands.{command or 'inspect'}").run(options)
        sys.stdout.flush()
        return status
    except Problem as problem:
        complain(problem)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has all it wants: end as other Unix tools do.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGPIPE)
    except OSError as error:
        complain(f"{error.filename or 'input or output failed'}: {error.strerror}")
    except Exception as error:
        complain(describe_bug(error))
    return 2


def main() -> NoReturn:
    gc.set_threshold(20_000)  # importing makes many objects and no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)
    status = run(sys.argv[1:])
    # Everything is closed by now, and tearing the interpreter down takes a tenth of a short run.
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)
