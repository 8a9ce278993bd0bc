"""Finding and reversing text that was decoded wrongly and saved again."""

from mojiscope.history.mojibake.anchors import anchor_seconds, is_anchor
from mojiscope.history.mojibake.misreadings import describe_chain
from mojiscope.history.mojibake.spans import Span, find_spans, gather_evidence

__all__ = ["Span", "anchor_seconds", "describe_chain", "find_spans", "gather_evidence", "is_anchor"]
