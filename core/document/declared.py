"""`-f`: an encoding's name, or `declared` for whatever each file says of itself."""

import os
from collections.abc import Callable

lazy from editorconfig import EditorConfigError, get_properties

from mojiscope.charsets.aliases import Choice, find, resolve
from mojiscope.document.pages import Document
from mojiscope.document.source import Source
from mojiscope.errors import Problem
lazy from mojiscope.document.labels import find_labels

DECLARED = "declared"
# How to read any one file. None is by its BOM, else as UTF-8.
Chooser = Callable[[Source], Choice | None]


def chooser_for(name: str | None) -> Chooser:
    if name and name.lower() == DECLARED:
        return declared
    choice = resolve(name) if name else None
    return lambda source: choice


def declared(source: Source) -> Choice | None:
    """By its BOM or its own label, else by .editorconfig."""
    document = Document(source)
    if document.reading.bom:
        return None
    # A label that was found in ASCII cannot be right about UTF-16, and one for a part says nothing of the rest.
    labels = [one for one in find_labels(document) if one.meaning.extends_ascii]
    if len({one.choice.charset for one in labels if one.form.has_parts}) > 1:
        return None
    if labels:
        return Choice(labels[0].choice.charset)
    return _by_editorconfig(source.path) if source.path else None


def _by_editorconfig(path: str) -> Choice | None:
    try:
        name = get_properties(os.path.abspath(path)).get("charset", "unset")
    except (EditorConfigError, UnicodeError) as error:
        raise Problem(f"cannot read the .editorconfig of {path}: {error}; mend that first") from None
    if name in ("unset", "utf-8", "utf-8-bom"):
        return None
    if not (choice := find(name)):
        raise Problem(
            f"the .editorconfig of {path} has charset = {name}; `mojiscope encodings` lists the names"
        )
    return choice
