"""Find, explain and mend text encoding damage. No character ever changes silently.

Everything is loaded when it is first used. All but `tui` knows nothing of terminals.
"""

lazy from mojiscope.api.conversions import Alternative, Conversion, Doubt, Loss, Mending, Refused, Step
lazy from mojiscope.api.findings import Candidate, Check, Detection, Difference, Finding
lazy from mojiscope.api.functions import check, convert, detect, mend, open
lazy from mojiscope.api.text import fix_text
lazy from mojiscope.errors import Problem

__version__ = "0.1.0"

__all__ = [
    "Alternative", "Candidate", "Check", "Conversion", "Detection", "Difference", "Doubt", "Finding", "Loss", "Mending",
    "Problem", "Refused", "Step", "check", "convert", "detect", "fix_text", "mend", "open",
]  # fmt: skip
