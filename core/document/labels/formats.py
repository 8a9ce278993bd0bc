"""The table of formats that carry a charset label, and which of them a file is in."""

import os
import re
from typing import NamedTuple

from mojiscope.charsets.table import ASCII, LATIN1, UTF8, Charset
from mojiscope.document.pages import Block, Document, per_document


class Format(NamedTuple):
    name: str
    finder: str  # the function, in this package, that knows where the label may stand
    naming: str  # how the consumer reads and spells names: a key of `namings.NAMINGS`
    default: Charset | None = None  # what having no label means; None if that is up to the reader
    suffixes: str = ""
    # With any other name, a file needs one of the clues on its first page, and must start like `opening`.
    # The clues spare most files the cost of compiling a pattern.
    clues: tuple[str, ...] = ()
    opening: str = ""
    yields_to: str = ""  # an earlier format that rules this one out
    is_editors: bool = False  # may stand in a file of any kind, and at its end too
    has_parts: bool = False  # each label speaks for its own part of the file
    is_required: bool = False  # nothing outside the file can make up for a missing label
    impasse: str = (
        ""  # why the naming may lack the target, and the way out, if there is more to say than that
    )


_COMMENTS = r"(?:\s++|#.*+)*+"
_DOCSTRING = r'(?:r?"""(?s:.*?)""")?'
RUBY_CODE = (
    rf"#!.*ruby|(?!#!){_COMMENTS}"
    r"""(?:require(?:_relative)? ['"][^;\n]*$|puts ['"]|module [A-Z][\w:]*\s*\n(?s:.*)^end\b)"""
)
PYTHON_CODE = (
    rf"#!.*(?:python|pypy)|(?!#!){_COMMENTS}{_DOCSTRING}{_COMMENTS}"
    r"(?:from [\w.]+ import [\w(*]|import [a-z_]\w*(?:\.\w+)?(?:, \w+| as \w+)*\r?$|(?:def \w+\(|class \w).*:\r?$)"
)
_CODING_COMMENT = r"(?:#.*\n|\s*?\n)?[ \t]*#[ \t]*(?:(?:en)?coding[:=][ \t]*[\w.-]+\s*$|-\*-.*coding[:=])"
_SQL = r"(?i)\s*(?:--|/\*|#|\\|(?:set|use|create|drop|begin|start|insert|select|alter|lock)\b)"

# Where two formats find the same label, as Python and Emacs do, the earlier one has it.
FORMATS = (
    Format(
        "XML", "markup.xml", "internet", UTF8, ".xml .xsd .xsl .xslt .svg .rss .atom .xhtml .kml .gpx .wsdl .xlf",
        clues=("<?xml", "xmlns"), opening=r"\s*<(?:\?xml\s|(?!html)[\w:.-]+\s[^<>]*\bxmlns\b)", is_required=True,
    ),
    Format(
        "JSP", "markup.jsp", "Java", LATIN1, ".jsp",
        clues=("<%@",), opening=r"(?s)\s*(?=<).*<%@\s*(?:page|tag)\s(?![^>]*(?i:language=.(?:c#|vb)|inherits=))",
    ),
    Format(
        "HTML", "markup.html", "browser", None,
        ".html .htm .shtml .php .phtml .asp .aspx .cshtml .erb .ejs .hbs .twig .vm .ftl .tpl .tmpl .j2 .jinja",
        clues=("<meta", "<html", "<head", "<!--", "<?php"), opening=r"\s*(?:<|\{[{%#*]|\[%|@\w|---\r?\n)",
        yields_to="JSP",
    ),
    Format("CSS", "markup.css", "browser", UTF8, ".css", clues=("@charset",), opening=r"(?i)\s*@charset\b"),
    Format(
        "gettext", "directives.gettext", "gettext", None, ".po .pot",
        clues=('msgid ""', "\n# "), opening=rf'{_COMMENTS}(?:msgid\s+""|\Z)',
    ),
    Format(
        "Ruby", "comments.ruby", "Ruby", UTF8, ".rb .rake .gemspec",
        clues=("ruby", "require", "puts ", "module "), opening=RUBY_CODE, is_required=True,
    ),
    Format(
        "Python", "comments.python", "Python", UTF8, ".py .pyw .pyi",
        clues=("coding", "python", "pypy", "import ", "def ", "class "), opening=f"{PYTHON_CODE}|{_CODING_COMMENT}",
        yields_to="Ruby", is_required=True,
    ),
    Format(
        "PostgreSQL", "sql.dump", "PostgreSQL", None, ".pgsql .psql",
        clues=("client_encoding", "-- postgresql database", "\\encoding"), opening=_SQL, has_parts=True,
    ),
    Format(
        "MySQL", "sql.dump", "MySQL", None, ".sql .mysql",
        clues=("set names", "character_set_client", "set character set", "-- mysql dump", "-- mariadb dump"),
        opening=_SQL, yields_to="PostgreSQL", has_parts=True,
    ),
    Format(
        "MIME", "mail.mime", "internet", ASCII, ".eml .mbox .mht .mhtml",
        clues=("content-type:", "received:", "message-id:", "subject:"), opening=r"From |[\w-]+:.*\n(?:[\w-]+:|\s)",
        has_parts=True,
    ),
    Format(
        "vCard", "vcard.properties", "internet", UTF8, ".vcf .vcard",
        clues=("begin:vcard",), opening=r"(?i)\s*begin:vcard", has_parts=True,
    ),
    Format(
        "LaTeX", "directives.latex", "LaTeX", UTF8, ".tex .ltx",
        clues=("\\documentclass", "inputenc"), opening=r"\s*[%\\]", has_parts=True,
    ),
    Format(
        "POD", "directives.pod", "Perl", UTF8, ".pod .pm .pl",
        clues=("=encoding", "=head1", "=pod", "perl", "package ", "use strict"),
        opening=rf"#!.*perl|{_COMMENTS}(?:=(?:encoding|head1|pod)\b|package \w+(?:::\w+)*;|use strict;)",
    ),
    Format(
        "hunspell", "directives.hunspell", "hunspell", LATIN1, ".aff",
        clues=("set utf-8", "set iso", "set koi8", "set microsoft", "set tis", "\nsfx ", "\npfx "),
        opening=rf"{_COMMENTS}(?:SET [\w-]+\s*$|(?:TRY|LANG|FLAG|NAME|WORDCHARS|[PS]FX)[ \t](?s:.*)^[PS]FX )",
    ),
    Format(
        "vim script", "directives.vim_script", "vim", None, ".vim .vimrc .gvimrc",
        clues=("scripte",), opening=r'\s*(?:"|:?(?:scripte|vim9script|(?:set|let|if)\s))', has_parts=True,
    ),
    Format("Emacs", "comments.emacs", "Emacs", clues=("coding:",), is_editors=True),
    Format("vim", "comments.vim_modelines", "vim", clues=("fenc=", "fileencoding="), is_editors=True),
)  # fmt: skip
BY_NAME = {form.name: form for form in FORMATS}

# These quote other formats, and start with lines that pass for their comments and tags.
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".org")


def suffix_of(document: Document) -> str:
    _, dot, suffix = os.path.basename(document.source.content_name).lower().rpartition(".")
    return dot and dot + suffix


def last_pages(document: Document) -> range:
    """At least 4 KiB, which is more than editors look at."""
    return range(max(document.page_count - 3, 0), document.page_count)


def _in_lower_case(block: Block) -> str:
    """Only its ASCII need be right."""
    return block.data.lower().decode("latin-1") if block.document.charset is UTF8 else block.text.lower()


@per_document
def formats_of(document: Document) -> list[Format]:
    suffix, head = suffix_of(document), document.first_page.text
    lower = _in_lower_case(document.first_page).replace("\r", "\n")
    ends = lower + (_in_lower_case(document.block(last_pages(document))) if document.page_count > 1 else "")

    def is_in(form: Format) -> bool:
        if form.is_editors:
            return any(map(ends.__contains__, form.clues))
        if suffix in form.suffixes.split():
            return True
        if suffix in _PROSE or not any(map(lower.__contains__, form.clues)):
            return False
        return bool(re.match(form.opening, with_plain_line_ends(head), re.MULTILINE))

    found: dict[str, Format] = {}
    for form in FORMATS:
        if form.yields_to not in found and is_in(form):
            found[form.name] = form
    return list(found.values())


def with_plain_line_ends(text: str) -> str:
    """Text of the same length in which every line ends in LF or CRLF."""
    return re.sub("\r(?!\n)", "\n", text) if "\r" in text else text
