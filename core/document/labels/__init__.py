"""The charset labels that files carry. `formats` is the table; the rest is loaded only for a file that is in it."""

from collections.abc import Iterator
from importlib import import_module

from mojiscope.document.labels.formats import Format, formats_of
from mojiscope.document.pages import Document, per_document
lazy from mojiscope.document.labels.model import Label
lazy from mojiscope.document.labels.reader import Reader

# Comments, styles and scripts can push the first label this far down.
TOP = 256 << 10


def labels_in(document: Document, form: Format, stop: int) -> Iterator[Label]:
    """One format's labels in file order, absent ones included. A scan through the file ends near `stop`."""
    module, finder = form.finder.split(".")
    yield from getattr(import_module(f"{__name__}.{module}"), finder)(Reader(document, stop), form)


@per_document
def find_labels(document: Document) -> list[Label]:
    """The labels near the top that name an encoding we know."""
    found: dict[int, Label] = {}
    for form in formats_of(document):
        for label in labels_in(document, form, TOP):
            if label.text and label.fits:
                found.setdefault(label.start, label)
    return list(found.values())
