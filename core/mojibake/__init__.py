"""Finding and reversing text that was decoded wrongly and saved again."""

from mojiscope.core.mojibake.anchors import anchor_seconds, is_anchor
from mojiscope.core.mojibake.misreadings import describe_chain
from mojiscope.core.mojibake.spans import Span, find_spans, gather_evidence

__all__ = ["Span", "anchor_seconds", "describe_chain", "find_spans", "gather_evidence", "is_anchor"]
