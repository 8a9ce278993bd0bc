"""The distinct changes and losses of a whole conversion, and the places of each."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from mojiscope.codes import Cause
from mojiscope.conversion.changes import Change, InContext, PageChanges
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.splitting import REGION_CAUSES, Splitter
from mojiscope.history.pieces import Edit
from mojiscope.scan.census import BlockCount, Census, Group, take_census


@dataclass(slots=True)
class _Repeats:
    """Edits that are the same in all but their place."""

    page: PageChanges
    index: int
    edit: Edit
    first_page: int
    last_page: int
    count: int = 1


def audit(converter: Converter) -> Iterator[Census[InContext]]:
    return take_census(converter.document, partial(_count, converter, Splitter(converter.document)))


def by_need(group: Group[InContext]) -> tuple[bool, bool, int, int]:
    """The order in which to read them: losses, then doubtful changes, and the rarest of each first."""
    return not group.first.change.is_loss, not group.doubtful, group.count, group.first.offset


def _count(converter: Converter, splitter: Splitter, pages: range, counted: BlockCount[InContext]) -> None:
    if not pages.start and (bom := _change_of_bom(converter)):
        counted.add(bom.kind, range(1), partial(InContext, bom, "", ""))
    for repeats in _repeats(converter, splitter, pages) if converter.may_change(pages) else ():
        page, edit, where = repeats.page, repeats.edit, range(repeats.first_page, repeats.last_page + 1)
        if edit.cause in REGION_CAUSES and converter.target.is_utf:
            # There is nothing to learn from its characters one by one.
            whole = Change(edit.start, edit.end, edit.cause, "", "")
            first = partial(InContext, whole, "", edit.text[:40].partition("\n")[0])
            counted.add(whole.kind, where, first, repeats.count * len(edit.text))
            continue
        for change in page.changes_of(edit):
            first = partial(page.in_context, repeats.index, change)
            counted.add(change.kind, where, first, repeats.count, doubtful=change.is_doubtful)


def _repeats(converter: Converter, splitter: Splitter, pages: range) -> Iterable[_Repeats]:
    found: dict[Hashable, _Repeats] = {}
    for number in pages:
        page = PageChanges(converter, number, splitter)
        data, base = page.source.data, page.source.start
        for index, edit in page.edits():
            key = data[edit.start - base : edit.end - base], edit.text, edit.cause, edit.is_doubtful
            if repeats := found.get(key):
                repeats.count += 1
                repeats.last_page = number
            else:
                found[key] = _Repeats(page, index, edit, number, number)
    return found.values()


def _change_of_bom(converter: Converter) -> Change | None:
    had, has = bool(converter.document.reading.bom), bool(converter.bom)
    return (
        Change(0, converter.document.start, Cause.BOM, "\ufeff" * had, "\ufeff" * has) if had != has else None
    )


def places(
    converter: Converter,
    pages: Iterable[int],
    is_wanted: Callable[[Change], bool],
) -> Iterator[list[InContext]]:
    """The wanted changes of each page. A list can be empty, which lets a caller pause."""
    splitter = Splitter(converter.document)
    for number in pages:
        found = []
        if not number and (change := _change_of_bom(converter)) and is_wanted(change):
            found.append(InContext(change, "", ""))
        if converter.may_change(range(number, number + 1)):
            page = PageChanges(converter, number, splitter)
            found += (
                page.in_context(index, change)
                for index, edit in page.edits()
                for change in page.changes_of(edit)
                if is_wanted(change)
            )
        yield found
