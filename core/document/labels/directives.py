"""Labels that are a line of the format's own language: gettext, LaTeX, POD, hunspell and vim scripts."""

import re
from collections.abc import Iterator

from mojiscope.document.compare import is_ascii
from mojiscope.document.labels import TOP
from mojiscope.document.labels.formats import Format, suffix_of
from mojiscope.document.labels.model import Label
from mojiscope.document.labels.reader import NAME, Reader, each_until_the_next

_BYTE_FLAGS = (
    "This hunspell file has flags beyond ASCII, which must stay one byte each; "
    "add the line FLAG UTF-8 to it and write utf-8"
)


def gettext(reader: Reader, form: Format) -> Iterator[Label]:
    """The label is in the translation of the empty string, which comes first."""
    top = reader.top(TOP)
    header = re.match(r'(?:\s++|#.*+)*+msgid\s+""\s*msgstr((?:\s*+".*+)++)', top.text)
    content_type = re.compile(rf"(?i)Content-Type:[^\\]*?charset={NAME}")
    if header and (match := content_type.search(top.text, *header.span(1))):
        yield top.label(form, match)


def hunspell(reader: Reader, form: Format) -> Iterator[Label]:
    top = reader.top(TOP)
    if re.search(r"(?m)^[PS]FX[ \t]+\S?[^\0-\x7f]", top.text):
        # A flag is one byte, whatever SET says, unless FLAG says that it is UTF-8.
        has_wide_flags = re.search(r"(?m)^FLAG[ \t]+UTF-8", top.text)
        form = (
            form._replace(naming="UTF-8 only")
            if has_wide_flags
            else form._replace(naming="hunspell, 8-bit", impasse=_BYTE_FLAGS)
        )
    if match := re.search(rf"(?m)^SET[ \t]+{NAME}", top.text):
        yield top.label(form, match)
    elif re.search(r"(?m)^(?:TRY|[PS]FX)[ \t]", top.text):
        yield top.absent(form, 0, "SET {}\n")


def vim_script(reader: Reader, form: Format) -> Iterator[Label]:
    command = re.compile(rf"(?m)^[ \t:]*scripte(?:n|nc|nco|ncod|ncodi|ncodin|ncoding)?\b(?:[ \t]+{NAME})?")

    def commands() -> Iterator[Label]:
        while match := reader.seek(command):
            here = reader.offset()
            yield (
                reader.label(form, match) if match["name"] else Label(form, here, here, "", range(here, here))
            )

    return each_until_the_next(commands())


def pod(reader: Reader, form: Format) -> Iterator[Label]:
    command = re.compile(rf"(?m)^=(?:encoding[ \t]+{NAME}[ \t\r]*$|(?P<cut>cut\b)|[a-z])")
    absent, section, is_ascii_so_far = None, None, True
    while match := reader.seek(command):
        if match["name"]:
            break
        offset = reader.offset(match.start())
        if not match["cut"] and section is None:
            section = offset
            absent = absent or reader.top().absent(form, 0, "=encoding {}\n\n")._replace(
                start=offset, end=offset
            )
        elif match["cut"] and section is not None:
            is_ascii_so_far = is_ascii_so_far and is_ascii(reader.document, range(section, offset))
            section = None
    else:
        # The Perl code between the sections needs no label.
        rest = range(0) if section is None else range(section, reader.document.size)
        if absent and not (is_ascii_so_far and is_ascii(reader.document, rest)):
            yield absent._replace(covers=range(absent.start, reader.document.size))
        return

    def commands(match: re.Match[str] | None) -> Iterator[Label]:
        while match:
            if match["name"]:
                yield reader.label(form, match)
            match = reader.seek(command)

    yield from each_until_the_next(commands(match))


_LATEX_PIECES = (
    r"%.*|\\[\\%]|\\verb\*?([^a-z\s*]).*?\1|\\begin\{(?P<verbatim>[vV]erbatim\*?|lstlisting|minted|comment)}"
    r"|(?P<class>\\documentclass\s*(?:\[[^]]{0,2000}])?\s*\{[^}]{0,200}}(?:\[[^]\n]*])?)"
    r"|(?P<body>\\begin\{document})|(?<!\\string)(?<!\\noexpand)\\(?:usepackage|RequirePackage)\s*(?:\[[^]]{0,2000}])?\s*\{(?P<packages>[^}]{0,2000})}"
    r"|(?P<switch>\\inputencoding\s*\{[\w-]+})"
)
# These run only on engines that read nothing but UTF-8.
_UNICODE_PACKAGES = {"fontspec", "xeCJK", "polyglossia", "unicode-math", "xltxtra"}


def latex(reader: Reader, form: Format) -> Iterator[Label]:
    pieces, last_option = re.compile(_LATEX_PIECES), re.compile(rf"[\[,{{]\s*{NAME}[\s,]*[]}}]")
    absent, switches, is_labelled = None, set[int](), False

    def commands() -> Iterator[Label]:
        nonlocal absent, is_labelled
        is_preamble = True
        while match := reader.seek(pieces):
            packages = set(re.findall(r"[\w-]+", match["packages"] or "")) if is_preamble else set()
            if match["body"]:
                is_preamble = not absent
            elif match["verbatim"]:
                reader.seek(re.compile(re.escape(f"\\end{{{match['verbatim']}}}")))
            elif match["class"] and not absent:
                here = reader.offset()
                absent = (
                    reader.top()
                    .absent(form, 0, "\n\\usepackage[{}]{inputenc}")
                    ._replace(start=here, end=here)
                )
            elif absent and packages & _UNICODE_PACKAGES:
                absent = absent._replace(form=form._replace(naming="UTF-8 only"))
            elif match["switch"] or packages & {"inputenc", "inputenx", "luainputenc"}:
                is_labelled = True
                option = last_option.search(match.string, match.start(), match.end())
                if option and option.span("name") != match.span("packages"):
                    label = reader.label(form, option)
                    switches.update([label.start] if match["switch"] else [])
                    yield label

    for label in each_until_the_next(commands()):
        # A switch with nothing of its own to speak for is there for a file that is \input.
        if label.start not in switches or not is_ascii(reader.document, label.covers):
            yield label
        switches.discard(label.start)
    if absent and not is_labelled and suffix_of(reader.document) not in (".sty", ".cls", ".dtx"):
        yield absent
