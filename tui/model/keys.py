"""Every action and its keys. The bindings, the help and the command palette all come from this table."""

from typing import NamedTuple


class Action(NamedTuple):
    name: str  # that of the main screen's action
    keys: tuple[str, ...]  # characters, or Textual's names for keys
    meaning: str

    @property
    def label(self) -> str:
        return " ".join(map(label_of, self.keys))


_LABELS = {
    "left": "←", "right": "→", "up": "↑", "down": "↓", "pageup": "PgUp", "pagedown": "PgDn", "shift+tab": "S-Tab",
    "escape": "Esc",
}  # fmt: skip


def label_of(key: str) -> str:
    return _LABELS.get(key) or (key if len(key) == 1 else key.title())


_TABLE = {
    "Mend": """mend|m|mend: take the whole plan
        audit|a|audit: each distinct change
        leave|-|leave this place alone
        replace|=|type what this becomes
        read_line_as|E|this line's own encoding
        repairs|x|repairs and loss policies
        undo|u|undo the last decision""",
    "Convert": """read_as|e|read as another encoding
        write_as|t|write as: target encoding
        bom|b|cycle the BOM mode
        newline|r|cycle the newline mode
        preview|p|show or hide the preview
        review|w|review, then write""",
    "Find": """next_finding|]|next finding or loss
        previous_finding|[|previous finding or loss
        findings|f|list of findings
        search|/|search
        next_match|n|next match
        previous_match|N|previous match
        go_to|:|go to an offset or line""",
    "Look": """zoom|z|zoom the focused pane
        read_plainly|Z|plain reading view
        compare|c|compare readings
        explain|i|how this is encoded
        radix|d|hex, decimal or binary
        next_pane|tab|next pane
        previous_pane|shift+tab|previous pane""",
    "Move": """left|left h|back, in the pane's unit
        right|right l|on, in the pane's unit
        up|up k|up a row
        down|down j|down a row
        page_up|pageup ctrl+b|up a page
        page_down|pagedown space ctrl+f|down a page
        half_page_up|ctrl+u|up half a page
        half_page_down|ctrl+d|down half a page
        row_start|home|start of the row
        row_end|end|end of the row
        file_start|g|start of the file
        file_end|G|end of the file""",
    "Other": """select|v|start or drop a selection
        copy|y|copy as text, hex, escapes
        open_file|o|open a file
        scratchpad|s|scratchpad
        reload|R|reload the file
        follow|F|follow a growing file
        help|?|help
        palette|ctrl+p|command palette
        suspend|ctrl+z|suspend; fg resumes
        cancel|escape|close or cancel
        quit|q ctrl+c|quit, as does :q""",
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
