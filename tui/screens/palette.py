"""Ctrl+P: every action, by name, in Textual's command palette."""

from functools import partial

from rich.text import Text
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.widgets import Input

from mojiscope.tui.model.keys import ACTIONS, Action


def _shown(action: Action) -> Text:
    return Text.assemble((f"{action.label:<19}", "bold"), action.meaning)


class _Actions(Provider):
    async def discover(self) -> Hits:
        for action in ACTIONS:
            yield DiscoveryHit(
                _shown(action), partial(self.app.run_action, action.name, self.screen), action.meaning
            )

    async def search(self, query: str) -> Hits:
        for action in ACTIONS:
            if all(word in f"{action.meaning} {action.name}".lower() for word in query.lower().split()):
                yield Hit(
                    1, _shown(action), partial(self.app.run_action, action.name, self.screen), action.meaning
                )


class Palette(CommandPalette):
    """Under the panes, like the other dialogs."""

    DEFAULT_CSS = """
    Palette { align-vertical: bottom; }
    Palette > Vertical#--container { margin: 0; height: 11; visibility: visible; background: ansi_default; }
    Palette > Vertical #--input { border: none; border-top: solid ansi_cyan; padding: 0 1; height: 2; }
    Palette > Vertical #--results { overlay: none; height: 9; }
    Palette > Vertical SearchIcon, Palette > Vertical LoadingIndicator { display: none; }
    Palette > Vertical CommandInput, Palette > Vertical CommandInput:focus { border: none; height: 1; }
    Palette > Vertical CommandInput:ansi > .input--cursor {
        background: ansi_default; color: ansi_default; text-style: reverse;
    }
    Palette > Vertical CommandList { border: none; padding: 0; height: 9; scrollbar-size-vertical: 0; }
    Palette > Vertical CommandList > .option-list--option { padding: 0 1; }
    Palette > Vertical CommandList:ansi > .option-list--option-highlighted {
        background: ansi_cyan; color: ansi_black; text-style: bold;
    }
    """

    def __init__(self) -> None:
        super().__init__([_Actions], placeholder="Commands: type to search, Enter runs, Esc cancels")

    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False  # nothing is sent while no key is pressed
