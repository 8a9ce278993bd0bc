"""The statements of a MySQL or PostgreSQL script that set the client's encoding.

Strings, comments, routine bodies and COPY data are passed over. A table's or a database's own character set says how
text is stored, not how this file is read, so it is no label.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mojiscope.document.labels.formats import BY_NAME, Format
from mojiscope.document.labels.model import Label
from mojiscope.document.labels.namings import NAMINGS
from mojiscope.document.labels.reader import Reader, each_until_the_next

_NAME = r"""(?P<quote>['"`]?)(?P<name>[\w-]+)(?P=quote)"""
_SET = r"(?:/\*M?!\d*\s*)?SET\s+(?:SESSION\s+|LOCAL\s+)?"
_STATEMENT = re.compile(
    rf"{_SET}(?:(?P<postgres>client_encoding\s*(?:=|TO\b)\s*)|NAMES\s+|CHARACTER\s+SET\s+|CHARSET\s+"
    r"|(?:[^;'\n]{0,200},\s*)?(?:@@(?:SESSION\.)?)?character_set_client\s*:?=\s*)"
    rf"""(?:(?P<restore>@\w+)|{_NAME}(?P<collation>\s+COLLATE\s+['"`]?\w+['"`]?)?)(?=\s*(?:[;,]|\*/|--|\Z))"""
    rf"|{_SET}(?P<save>@\w+)\s*:?=\s*@@character_set_client"
    r"|(?P<copy>\\?COPY\s[^;]{0,15000}?\bFROM\s+stdin\b.*)|DELIMITER[ \t]+(?P<delimiter>\S{1,8})",
    re.IGNORECASE,
)
_PSQL_COMMAND = re.compile(rf"\\(?:encoding[ \t]+{_NAME})?.*")
_SPACE, _REST_OF_LINE, _ANY = re.compile(r"\s*"), re.compile(".*"), re.compile("(?s).")
_COMMENT_END, _COPY_END = re.compile(r"\*/"), re.compile(r"\n\\\.\r?(?:\n|\Z)")
_DOLLAR_QUOTE = r"(?<![\w$])\$(?:[^\W\d]\w{0,62})?\$"
# More variables than this are not used to save an encoding.
_MOST_SAVED = 64


class _Syntax(NamedTuple):
    plain: re.Pattern[str]  # as much of a statement as is whole in the window
    comment: re.Pattern[str]
    quote: re.Pattern[str]
    end: re.Pattern[str]


def _inside(quote: str, has_escapes: bool) -> str:
    return rf"[^{quote}\\]*+(?:\\[\s\S][^{quote}\\]*+)*+" if has_escapes else f"[^{quote}]*+"


@lru_cache(maxsize=8)
def _syntax(is_mysql: bool, delimiter: str) -> _Syntax:
    special = re.escape(delimiter[0] + ("'\"`#/-" if is_mysql else "'\"$/-"))
    escaped, literal = _inside("'", True), _inside("'", False)
    # A PostgreSQL E'' string is left to `quote`.
    string = f"'{escaped}'" if is_mysql else rf"(?<!\W[eE])'{literal}'"
    next_row = rf"{re.escape(delimiter)}\s*+(?=INSERT\s)"
    return _Syntax(
        re.compile(rf"(?:[^{special}]++|{string}|-(?=\d)|{next_row})*+"),
        re.compile(r"--(?=\s)|#|/\*" if is_mysql else r"--|/\*"),
        re.compile(
            "(?P<escaped>['\"])|`" if is_mysql else rf"""(?P<escaped>(?<=\W[eE])')|['"]|{_DOLLAR_QUOTE}"""
        ),
        re.compile(re.escape(delimiter)),
    )


def _skip_comment(reader: Reader, syntax: _Syntax) -> bool:
    opener = reader.take(syntax.comment)
    if opener and opener[0] == "/*":
        reader.seek(_COMMENT_END)
    elif opener:
        reader.skip(_REST_OF_LINE)
    return bool(opener)


def _skip_statement(reader: Reader, syntax: _Syntax) -> None:
    while not reader.is_done:
        reader.skip(syntax.plain)
        if reader.take(syntax.end):
            return
        if quote := reader.take(syntax.quote):
            if quote["escaped"]:
                reader.skip(re.compile(_inside(quote[0], has_escapes=True)))
            reader.seek(re.compile(re.escape(quote[0])))
        elif not _skip_comment(reader, syntax):
            reader.take(_ANY)


def dump(reader: Reader, form: Format) -> Iterator[Label]:
    return each_until_the_next(_settings(reader, form))


def _settings(reader: Reader, form: Format) -> Iterator[Label]:
    delimiter, size = ";", reader.document.size
    current = unset = Label(form, 0, 0, "", range(0))
    saved: dict[str, Label] = {}
    while not reader.is_done:
        syntax = _syntax(form.name == "MySQL", delimiter)
        reader.skip(_SPACE)
        if match := reader.take(_STATEMENT):
            if match["copy"]:
                reader.seek(_COPY_END)
                continue
            if match["delimiter"]:
                delimiter = match["delimiter"]
                continue
            if match["postgres"]:
                form = BY_NAME["PostgreSQL"]
            if match["save"] and len(saved) < _MOST_SAVED:
                saved[match["save"].lower()] = current
            elif match["restore"]:
                current = saved.get(match["restore"].lower(), unset)
                yield current._replace(covers=range(reader.offset(), size), is_resumed=True)
            elif match["name"] and _is_a_name(match["name"], form):
                current = reader.label(form, match)
                if match["collation"]:
                    # The collation belongs to the old set, and the server would refuse it with the new one.
                    current = current._replace(end=reader.offset(), template="{}" + match["quote"])
                yield current
        elif match := reader.take(_PSQL_COMMAND):
            if match["name"]:
                yield reader.label(BY_NAME["PostgreSQL"], match)
            continue
        elif _skip_comment(reader, syntax):
            continue
        _skip_statement(reader, syntax)


def _is_a_name(name: str, form: Format) -> bool:
    """Other databases have SET NAMES too, with names of their own."""
    return name.lower() in NAMINGS["MySQL"].rows if form.name == "MySQL" else name.lower() != "default"
