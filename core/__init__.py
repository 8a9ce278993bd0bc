"""Find, explain and mend text encoding damage. No character ever changes silently.

Everything is loaded when it is first used. All but `tui` knows nothing of terminals.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing `typing` would take longer than all the rest of this
if TYPE_CHECKING:
    from mojiscope.api.conversions import Alternative, Conversion, Doubt, Loss, Mending, Refused, Step
    from mojiscope.api.findings import Candidate, Check, Detection, Difference, Finding
    from mojiscope.api.functions import check, convert, detect, mend, open
    from mojiscope.api.text import fix_text
    from mojiscope.errors import Problem

__all__ = [
    "Alternative", "Candidate", "Check", "Conversion", "Detection", "Difference", "Doubt", "Finding", "Loss", "Mending",
    "Problem", "Refused", "Step", "check", "convert", "detect", "fix_text", "mend", "open",
]  # fmt: skip

_MODULES = {
    "errors": "Problem",
    "api.text": "fix_text",
    "api.functions": "check convert detect mend open",
    "api.findings": "Candidate Check Detection Difference Finding",
    "api.conversions": "Alternative Conversion Doubt Loss Mending Refused Step",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _MODULES.items():
        if name in names.split():
            globals()[name] = value = getattr(import_module(f"{__name__}.{module}"), name)
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
