"""Every action and its keys. The bindings, the help and the command palette all come from this table."""

from typing import NamedTuple


class Action(NamedTuple):
    name: str  # a method of the inspector, or a dialog's module
    keys: tuple[str, ...]  # characters, or Textual's names for keys
    meaning: str

    @property
    def label(self) -> str:
        return " ".join(_LABELS.get(key, key) for key in self.keys)


_LABELS = {
    "left": "←", "right": "→", "up": "↑", "down": "↓", "pageup": "PgUp", "pagedown": "PgDn", "home": "Home",
    "end": "End", "tab": "Tab", "shift+tab": "S-Tab", "escape": "Esc", "ctrl+p": "Ctrl+P", "ctrl+c": "Ctrl+C",
}  # fmt: skip

_TABLE = {
    "Move": """left|left h|back, in the pane's unit
        right|right l|on, in the pane's unit
        up|up k|up a row
        down|down j|down a row
        page_up|pageup|up a page
        page_down|pagedown|down a page
        row_start|home|start of the row
        row_end|end|end of the row
        file_start|g|start of the file
        file_end|G|end of the file
        next_pane|tab|next pane
        previous_pane|shift+tab|previous pane
        go_to|:|go to an offset or line""",
    "Find": """next_finding|]|next finding
        previous_finding|[|previous finding
        findings|f|list of findings
        search|/|search
        next_match|n|next match
        previous_match|N|previous match""",
    "Understand": """read_as|e|read as another encoding
        compare|c|compare readings
        explain|i|how this character is encoded
        radix|d|hexadecimal, decimal, binary""",
    "Convert": """mend|m|mend: take the whole plan
        write_as|t|write as: target encoding
        bom|b|cycle the BOM mode
        newline|r|cycle the newline mode
        repairs|x|repairs and loss policies
        preview|p|show or hide the preview
        review|w|review, then write
        undo|u|undo a change of settings""",
    "Other": """select|v|start or drop a selection
        copy|y|copy as text, hex or escapes
        open_file|o|open a file
        scratchpad|s|scratchpad
        reload|R|reload the file
        help|?|help
        palette|ctrl+p|command palette
        cancel|escape|close or cancel
        quit|q ctrl+c|quit""",
}

GROUPS = {
    group: [
        Action(name, tuple(keys.split()), meaning)
        for name, keys, meaning in (row.strip().split("|") for row in rows.splitlines())
    ]
    for group, rows in _TABLE.items()
}
ACTIONS = [action for actions in GROUPS.values() for action in actions]
BINDINGS = {key: action.name for action in ACTIONS for key in action.keys}
