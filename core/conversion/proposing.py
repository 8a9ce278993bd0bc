"""What is proposed for a character that the target lacks: its nearest spelling, unless that would break the format."""

import json

from mojiscope.charsets.encoder import substitute
from mojiscope.charsets.table import Charset
from mojiscope.charsets.transliteration import transliterated
from mojiscope.document.csv_positions import delimiter_of
from mojiscope.document.pages import Document

_JSON = (".json", ".jsonl", ".ndjson", ".geojson", ".ipynb")
_MARKUP = (".html", ".htm", ".xhtml", ".xml", ".svg", ".rss", ".xsl", ".xlf")


def proposal_for(character: str, target: Charset, document: Document) -> str:
    """A curly quote that became a straight one would end a string, an attribute or a cell."""
    spelling, name = transliterated(character, target), document.source.content_name.lower()
    if name.endswith(_JSON):
        return (
            json.dumps(character)[1:-1]
            if json.dumps(spelling, ensure_ascii=False)[1:-1] != spelling
            else spelling
        )
    if name.endswith(_MARKUP) or document.head.startswith(document.decoder.encode("<?xml"), document.start):
        return substitute(character, "xml") if set(spelling) & set("\"'<>&") else spelling
    if not spelling.isalnum() and (delimiter := delimiter_of(document)):
        return spelling.translate({ord('"'): "'", ord("\n"): " ", ord(delimiter): " "})
    return spelling
