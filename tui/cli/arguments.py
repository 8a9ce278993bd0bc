"""The command line: every option of every command."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from mojiscope import __version__
from mojiscope.errors import Problem
lazy from mojiscope.conversion.policies import (
    Bom,
    Declaration,
    Newline,
    Normalize,
    OnInvalid,
    OnUnmappable,
    words_for,
)
lazy from mojiscope.rules.catalogue import FIXABLE

_INSPECT_HELP = """\
commands, each with its own --help:
  check       report every problem, at its line, column and byte
  mend        find what happened to a file, and undo it
  convert     change encoding, BOM or newlines, or repair; lose nothing silently
  detect      suggest what encoding a file is in
  explain     show how characters are encoded, step by step
  encodings   list the supported encodings
  completion  print a completion script for bash, zsh or tcsh

examples:
  mojiscope orders.csv                 open the inspector; ? lists its keys
  mojiscope orders.csv --at 120:7      at a position that check printed
  mojiscope --diff old.txt new.txt     why two files that look the same differ
  mojiscope docs/                      a table of a folder's files
  curl -s URL | mojiscope -            inspect a pipe
  mojiscope ./check                    a file that is named like a command

exit status: 0 clean or done, 1 findings or refused, 2 usage or I/O error, 130 interrupted"""

_CHECK_HELP = """\
examples:
  mojiscope check orders.csv
  mojiscope check --level error -q src/        only the exit status, for a whole tree
  mojiscope check -f cp932 --json data.txt"""

_CONVERT_HELP = """\
examples:
  mojiscope convert -f cp1252 -o new.csv old.csv
  mojiscope convert --newline lf --invalid keep --in-place *.sh
  mojiscope convert --fallback cp1252 --fix mojibake -o . mixed.log
  mojiscope convert -t shift_jis --dry-run notes.txt        what would be lost?
  tail -f app.log | mojiscope convert --stream -f cp932"""

_MEND_HELP = """\
It writes only if it is sure. An option that you give settles that part of the plan.

examples:
  mojiscope mend --diff orders.csv          read the changes first
  mojiscope mend -o fixed.csv orders.csv
  mojiscope mend --invalid replace -o . cut.log        mark what is lost
  mojiscope mend --dry-run docs/            review a folder; then --in-place, or -o FOLDER"""

_EXPLAIN_HELP = """\
examples:
  mojiscope explain é
  mojiscope explain U+10384
  mojiscope explain --hex 'E9 74 75'"""

_DECISIONS = (
    ("--leave", "OFFSET[+LENGTH]", "make no change at this place"),
    ("--leave-all", "BEFORE[>AFTER]", "make this change nowhere"),
    ("--put", "OFFSET+LENGTH=TEXT", "write TEXT in place of these bytes"),
    ("--put-all", "BEFORE[>AFTER]=TEXT", "write TEXT in place of this change, everywhere"),
    ("--read", "OFFSET+LENGTH=ENC", "read these bytes as ENC"),
    ("--substitute", "FROM=TO", "write TO for the character FROM, if the target lacks it"),
)

# With a width given, argparse does not import shutil to find one.
_FORMATTER = partial(argparse.RawDescriptionHelpFormatter, width=80)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Problem(f"{message}; see `{self.prog} --help`")

    def paths(self, name: str, count: str | int, text: str) -> None:
        action: Any = self.add_argument(
            name, nargs=count, metavar=name.upper().rstrip("S") if name.isalpha() else "FILE", help=text
        )
        action.complete = {"bash": "_shtab_compgen_files", "zsh": "_files", "tcsh": "f"}

    def source(self, default: str = "by the BOM, else UTF-8", *, declared: bool = True) -> None:
        self.add_argument(
            "-f",
            "--from-code",
            "--from",
            dest="source",
            metavar="ENC",
            help=f"read as ENC{', or as `declared`' * declared} (default: {default})",
        )

    def target(self) -> None:
        self.add_argument("-t", "--to-code", "--to", dest="target", metavar="ENC", default="utf-8",
                          help="write as ENC, or `same` (default: utf-8)")  # fmt: skip
        self.add_argument(
            "--bom",
            choices=words_for(Bom),
            type=str.lower,
            help="default: kept if the encoding is, else none",
        )
        self.add_argument(
            "--newline",
            choices=words_for(Newline),
            type=str.lower,
            default="keep",
            help="turn every line end into this",
        )

    def flag(self, *names: str, text: str) -> None:
        self.add_argument(*names, action="store_true", help=text)

    def walking(self) -> None:
        self.flag("--no-ignore", text="in a folder, visit what git ignores too")
        self.add_argument(
            "--exclude", metavar="GLOB", action="append", default=[], help="in a folder, leave these out"
        )

    def unpack(self) -> None:
        self.flag("-z", "--unpack", text="read the content of a gzip, bzip2, xz or zstd file")

    def json(self) -> None:
        self.flag("--json", text="print one JSON object per file, one per line")


def count(typed: str) -> int:
    if int(typed) < 0:
        raise ValueError(typed)
    return int(typed)


def _inspect(parser: _Parser) -> None:
    parser.paths(
        "files", "*", "a file; a folder or several files for a table; - for a pipe; none for a file picker"
    )
    parser.unpack()
    parser.source()
    parser.target()
    parser.paths("--diff", 2, "compare two files by code point; -f A,B names each one's encoding")
    parser.add_argument("--at", metavar="POSITION", help="start at 0x1F40, 8000, 50%%, L120 or 120:7")
    parser.walking()
    parser.flag("--ascii", text="draw with ASCII only (automatic in a non-UTF-8 locale)")
    parser.add_argument("--version", action="version", version=f"mojiscope {__version__}")


def _check(parser: _Parser) -> None:
    parser.paths("paths", "*", "files or directories; - or none for standard input")
    parser.source()
    parser.add_argument("--level", choices=("error", "warning", "note"), default="warning",
                        help="the least severe finding to look for (default: warning)")  # fmt: skip
    parser.add_argument(
        "--ignore", metavar="CODE,...", action="append", default=[], help="finding codes to pass over"
    )
    parser.add_argument("--max-findings", metavar="N", type=count, help="per file; 0 for all (default: 100)")
    parser.flag("-q", "--quiet", text="print nothing; the exit status tells")
    parser.walking()
    parser.unpack()
    parser.flag("--stream", text="answer line by line, as a pipe delivers")
    parser.json()


def _convert(parser: _Parser) -> None:
    parser.paths("paths", "*", "files; - or none for standard input")
    parser.source()
    parser.target()
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-o", "--output", metavar="FILE|DIR", help="write here, not to standard output")
    where.add_argument(
        "--in-place", action="store_true", help="replace each source, keeping its mode and owner"
    )
    parser.flag("--force", text="replace an existing file, or split a hard link")
    parser.flag("--diff", text="print the changed lines, and write nothing")
    parser.flag("--insist", text="go ahead despite an objection, or an unsure plan")
    parser.flag("--dry-run", text="read everything, write nothing, and exit as the real run would")
    parser.add_argument("--invalid", choices=words_for(OnInvalid), help="for invalid input (default: stop)")
    parser.add_argument(
        "--unmappable", choices=words_for(OnUnmappable), help="for what the target lacks (default: stop)"
    )
    parser.flag("-c", text="as in iconv: --invalid skip --unmappable skip")
    parser.add_argument(
        "--declaration", choices=words_for(Declaration), help="for a charset label that would go stale"
    )
    parser.add_argument(
        "--normalize",
        choices=words_for(Normalize),
        type=str.lower,
        help="compose, decompose, or fit the target",
    )
    parser.add_argument("--fallback", metavar="ENC", help="read the stray legacy bytes as ENC")
    parser.add_argument(
        "--history",
        metavar="ENC[:ENC:ENC],...",
        action="append",
        default=[],
        help="what the lines were saved as (then read as, then saved as)",
    )
    parser.add_argument("--fix", metavar="CODE,...", action="append", default=[], help=", ".join(FIXABLE))
    for option, form, text in _DECISIONS:
        parser.add_argument(option, metavar=form, action="append", default=[], help=text)
    parser.add_argument(
        "--max-losses", metavar="N", type=count, default=1000, help="to list; 0 for all (default: 1000)"
    )
    parser.flag("-q", "-s", "--quiet", "--silent", text="no summary of a conversion that loses nothing")
    parser.flag("-l", "--list", text="as in iconv: list the encodings")
    parser.unpack()
    parser.flag(
        "--stream", text="convert line by line, as a pipe delivers; at a loss the lines before it are out"
    )
    parser.json()


def _mend(parser: _Parser) -> None:
    _convert(parser)
    parser.walking()


def _detect(parser: _Parser) -> None:
    parser.paths("paths", "*", "files or folders; - or none for standard input")
    parser.walking()
    parser.unpack()
    parser.json()


def _explain(parser: _Parser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT|U+XXXX", help="characters, or code points")
    parser.add_argument(
        "--hex", nargs="+", metavar="BYTES", help="bytes, such as 41,CE,A9 or \\xe9 or %%C3%%A9"
    )
    parser.source("UTF-8", declared=False)
    parser.json()


def _completion(parser: _Parser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "tcsh"))


COMMANDS: dict[str, tuple[Callable[[_Parser], None], str, str]] = {
    "check": (_check, "Report every problem, at its line, column and byte.", _CHECK_HELP),
    "mend": (
        _mend,
        "Find what happened to a file, and convert it with the plan that undoes that.",
        _MEND_HELP,
    ),
    "convert": (
        _convert,
        "Convert or repair text. Any loss stops it before anything is written.",
        _CONVERT_HELP,
    ),
    "detect": (
        _detect,
        "Suggest readings, each verified against the whole file.",
        "example:\n  mojiscope detect old.txt",
    ),
    "explain": (_explain, "Show how characters are encoded, step by step.", _EXPLAIN_HELP),
    "encodings": (
        _Parser.json,
        "List the supported encodings.",
        "example:\n  mojiscope encodings | grep -i greek",
    ),
    "completion": (
        _completion,
        "Print a shell completion script.",
        'example:\n  eval "$(mojiscope completion bash)"',
    ),
}


def parser_for(command: str | None) -> _Parser:
    """Only the parser that is needed is built, which keeps start-up short."""
    inspector = _inspect, "Inspect a file's bytes, code points and text side by side.", _INSPECT_HELP
    fill, description, epilog = COMMANDS[command] if command else inspector
    parser = _Parser(f"mojiscope {command or ''}".strip(), description=description, epilog=epilog,
                     formatter_class=_FORMATTER)  # fmt: skip
    fill(parser)
    return parser
