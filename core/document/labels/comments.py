"""Labels in comments: Python's and Ruby's, and those that Emacs and vim read in any file."""

import re
from collections.abc import Iterator

from mojiscope.document.labels.formats import PYTHON_CODE, RUBY_CODE, Format, suffix_of
from mojiscope.document.labels.model import Label
from mojiscope.document.labels.reader import Passage, Reader

_NAME = r"(?P<name>[A-Za-z0-9_.-]++)"
# As far from an end of the file as each editor looks: in characters, and in lines.
_EMACS_REACH, _VIM_REACH = 3000, 5
# After a word, "vim:" is part of a sentence.
_MODELINE = (
    r"(?m)^(?:(?:.*[^\w\s]|[ \t]*(?i:rem|dnl))?[ \t]+|[^\w\s]*)(?:vi|[vV]im[<=>]?\d*|ex):"
    rf"(?:.*[ \t:])?(?:fenc|fileencoding)={_NAME}"
)


def python(reader: Reader, form: Format) -> Iterator[Label]:
    pattern = rf"(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*{_NAME}"
    return _script_label(reader, form, pattern, PYTHON_CODE)


def ruby(reader: Reader, form: Format) -> Iterator[Label]:
    pattern = rf"(?i)(?:#!.*\n)?+[ \t]*#.*?coding[ \t]*[:=][ \t]*{_NAME}"
    labels = _script_label(reader, form, pattern, RUBY_CODE)
    return (label for label in labels if label.text.lower() not in ("binary", "ascii-8bit"))


def _script_label(reader: Reader, form: Format, pattern: str, code: str) -> Iterator[Label]:
    top, suffix = reader.top(), suffix_of(reader.document)
    # Other languages look much the same, so the look of the code counts only where there is no name to go by.
    is_sure = suffix in form.suffixes.split() or (
        (not suffix or top.text.startswith("#!")) and re.match(code, top.text, re.MULTILINE)
    )
    if match := re.match(pattern, top.text):
        label = top.label(form, match)
        is_for_emacs = "-*-" in match[0] and (suffix or top.text.startswith("#!"))
        if is_sure or (label.fits and not is_for_emacs):
            yield label
    elif is_sure:
        shebang = re.match("#!.*\n", top.text)
        yield top.absent(form, shebang.end() if shebang else 0, "# -*- coding: {} -*-\n")


def _known(passage: Passage, form: Format, matches: list[re.Match[str]]) -> Iterator[Label]:
    """Editors have names such as `raw-text` and `undecided`, which claim nothing."""
    return (label for match in matches if (label := passage.label(form, match)).fits)


def emacs(reader: Reader, form: Format) -> Iterator[Label]:
    top, bottom = reader.top(), reader.bottom
    first_line = rf"""(?:(?:#!|'\\").*\n)??.*?-\*-(?:.*?[ \t;])??coding:[ \t]*{_NAME}(?=.*-\*-)"""
    if match := re.match(first_line, top.text):
        yield from _known(top, form, [match])
    # Each line of the list starts as its first line does.
    variables = re.compile(
        rf"(?mi)^(.*)Local Variables:.*\n(?:\1(?![ \t]*End:).*\n)*?\1[ \t]*coding:[ \t]*{_NAME}"
        r".*\n(?:\1.*\n)*?\1[ \t]*End:"
    )
    start = bottom.text.rfind("\n", 0, max(len(bottom.text) - _EMACS_REACH, 0)) + 1
    if match := variables.search(bottom.text, start):
        yield from _known(bottom, form, [match])


def vim_modelines(reader: Reader, form: Format) -> Iterator[Label]:
    top, bottom, modeline = reader.top(), reader.bottom, re.compile(_MODELINE)
    first_lines = "\n".join(top.text.split("\n", _VIM_REACH)[:_VIM_REACH])
    last_lines = "\n".join(bottom.text.removesuffix("\n").rsplit("\n", _VIM_REACH)[-_VIM_REACH:])
    first = list(_known(top, form, list(modeline.finditer(first_lines))))
    last = _known(bottom, form, list(modeline.finditer(bottom.text, bottom.text.rfind(last_lines))))
    yield from first
    yield from (label for label in last if label not in first)
