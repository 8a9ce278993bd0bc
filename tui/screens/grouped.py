"""A dialog that lists groups of like things with their counts, and then the places of one group."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from mojiscope.scan.census import Census, Group
from mojiscope.tui.model.places import Placed, Places
from mojiscope.tui.screens.list_sheet import ListSheet
from mojiscope.tui.screens.sheet import letter
from mojiscope.tui.text.rows import Row, in_lines
from mojiscope.tui.view import Hint
from mojiscope.tui.widgets.canvas import Canvas
from mojiscope.tui.widgets.field import Field, Labelled
from mojiscope.tui.widgets.listings import Column, Table
from mojiscope.tui.widgets.panes.desk import Desk

_DETAIL_ROWS = 2


class Grouped[Place: Placed](ListSheet[Group[Place] | Place]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [letter("/", "filter")]
    listing: Table[Group[Place] | Place]
    field: Field

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.field, self.listing = Field(placeholder="a character, a word or a kind"), Table()
        self._filter_line, self._detail, self.top = Labelled("Filter", self.field), Canvas(), Canvas()
        self._filter_line.display = False
        self.counted: Census[Place] | None = None
        self.groups: list[Group[Place]] = []
        self._group_index = 0
        self._has_moved = False  # until then the highlight stays on top, whatever comes to stand there
        self._words: dict[Hashable, str] = {}
        # The group whose places are listed. With places but no group, all are.
        self.group: Group[Place] | None = None
        self.places: Places[Place] | None = None
        self._followed: int | None = None

    def census(self) -> Census[Place] | None:
        """As far as it has come."""
        raise NotImplementedError

    def ordered(self, groups: Iterable[Group[Place]]) -> list[Group[Place]]:
        raise NotImplementedError

    def hunt(self, group: Group[Place] | None, offset: int, backwards: bool) -> Iterator[Place | bool]:
        raise NotImplementedError

    def columns(self) -> Sequence[Column]:
        raise NotImplementedError

    def group_cells(self, group: Group[Place]) -> Sequence[Row]:
        raise NotImplementedError

    def place_cells(self, place: Place) -> Sequence[Row]:
        raise NotImplementedError

    def words_of(self, group: Group[Place]) -> str:
        """What the filter searches. A single character is sought only in the first line."""
        raise NotImplementedError

    def detail(self, place: Place | None) -> Row:
        raise NotImplementedError

    @property
    def place(self) -> Place | None:
        """The highlighted one, or the first of the highlighted group."""
        current = self.listing.current
        return current.first if isinstance(current, Group) else current

    def where(self, offset: int) -> str:
        position = self.session.survey.place(offset)
        return f"{position.line}:{position.column}" if position else f"@{offset}"

    def body(self) -> Iterable[Widget]:
        return self.top, self._filter_line, self.listing, self._detail

    def closing(self) -> None:
        if self.places:
            self.places.stop()

    def is_ready_for(self, key: str) -> bool:
        if key == "escape" or not self.session.is_small or self.problem:
            return True
        self.host.attempt(self._catch_up)
        if self.places:
            return bool(self.places.held) or not self.places.is_loading
        return (
            key not in "-=s" or bool((census := self.census()) and census.is_complete)
            if self.counted
            else False
        )

    def regroup(self) -> None:
        """After the census, the filter or the order has changed."""
        before = self.groups[self._group_index] if self.groups and self._has_moved else None
        groups = list(self.counted.groups.values()) if self.counted else []
        if words := self.typed.split():
            groups = [group for group in groups if all(self._matches(group, word) for word in words)]
        self.groups = self.ordered(groups)
        same = (number for number, group in enumerate(self.groups) if before and group.key == before.key)
        self._group_index = max(min(next(same, self._group_index), len(self.groups) - 1), 0)

    def _matches(self, group: Group[Place], word: str) -> bool:
        if group.key not in self._words:
            self._words[group.key] = self.words_of(group)
        # Case is what tells Ã© from ã©, so it is ignored only in ASCII.
        text = self._words[group.key]
        if word.isascii():
            return word.lower() in text.lower()
        return word in (text.partition("\n")[0] if len(word) == 1 else text)

    def _catch_up(self) -> None:
        if (census := self.census()) and census is not self.counted:
            self.counted = census
            self.regroup()
        if self.places:
            self.listing.take(self.places.held, self.places.index)
        else:
            self.listing.take(self.groups, self._group_index)
        if (place := self.place) and place.offset != self._followed:
            self._followed = place.offset
            self.session.update(cursor=place.offset)

    def _cells(self, item: Group[Place] | Place) -> Sequence[Row]:
        return self.group_cells(item) if isinstance(item, Group) else self.place_cells(item)

    def fill(self, width: int, room: int) -> None:
        self._catch_up()
        self._filter_line.display = self.field.has_focus or bool(self.typed)
        room -= _DETAIL_ROWS + len(self.top.rows) + self._filter_line.display
        self.listing.show(self.columns(), self._cells, max(room * 3 // (5 if self.needs_preview else 4), 2))
        self._detail.show(in_lines(self.detail(self.place), width, _DETAIL_ROWS))

    def progress(self) -> Row:
        census = self.census() if not self.problem else None
        return (
            []
            if census and census.is_complete
            else [(f" counting {census.fraction if census else 0:.0%} ", "dim")]
        )

    def filter_hints(self) -> list[Hint]:
        return [Hint("enter", "done"), Hint("down", "move", "↑↓"), Hint("escape", "clear")]

    def moved(self) -> None:
        if self.places:
            self.places.index = self.listing.index
            self.places.load()
        else:
            self._group_index, self._has_moved = self.listing.index, True
        self._catch_up()

    def action_move(self, step: int) -> None:
        self._catch_up()
        super().action_move(step)

    def action_end(self, direction: int) -> None:
        if self.places:
            self.list_places(self.group, from_end=direction > 0)
        else:
            super().action_end(direction)

    def list_places(
        self, group: Group[Place] | None, *, from_end: bool = False, start: int | None = None
    ) -> None:
        self.list_groups()
        self.group = group
        self.places = Places(self.session, partial(self.hunt, group), from_end=from_end, start=start)
        self._catch_up()

    def list_groups(self) -> None:
        if self.places:
            self.places.stop()
        self.places = self.group = None

    def edited(self) -> None:
        self._group_index, self._has_moved = 0, False
        self.regroup()
        self._catch_up()

    def action_filter(self) -> None:
        self.list_groups()
        self._filter_line.display = True
        self.set_focus(self.field)

    def action_confirm(self) -> None:
        self._catch_up()
        current = self.listing.current
        if self.focused:
            self.set_focus(None)
        elif isinstance(current, Group) and current.count > 1:
            self.list_places(current)
        else:
            self.close()

    def action_cancel(self) -> None:
        if self.places:
            self.list_groups()
        elif self.focused or self.typed:
            self.set_focus(None)
            self.set_typed("")
            self.regroup()
        else:
            self.leave()

    def leave(self) -> None:
        self.close()
