"""Textual's footer, built again only when its keys change: that takes longer than drawing a whole frame."""

from textual.screen import Screen
from textual.widgets import Footer


class KeyRow(Footer):
    # Not `compact`, which has each key styled twice.
    DEFAULT_CSS = """
    KeyRow { padding-left: 1; }
    KeyRow FooterKey { margin-right: 2; }
    KeyRow FooterKey .footer-key--key { color: ansi_cyan; padding: 0; }
    KeyRow FooterKey .footer-key--description { text-style: dim; padding: 0 0 0 1; }
    """
    _shown: object = None

    def bindings_changed(self, screen: Screen[object]) -> None:
        if (bindings := screen.active_bindings) != self._shown:
            self._shown = bindings
            super().bindings_changed(screen)
