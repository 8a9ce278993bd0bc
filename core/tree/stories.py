"""A verdict in a word, for totals and tables."""

from mojiscope.diagnose.model import Diagnosis, Verdict
from mojiscope.document.pages import Document


def encoding_of(verdict: Verdict, document: Document) -> str:
    """What the file most likely is."""
    return verdict.named_encoding or document.charset.name


def story_of(verdict: Verdict, document: Document) -> str:
    """A file that is sound in another encoding goes by that encoding's name."""
    if verdict.doubt:
        return "unsure"
    is_sound = verdict.diagnosis in (Diagnosis.CLEAN, Diagnosis.OTHER_ENCODING)
    encoding = encoding_of(verdict, document)
    return encoding if is_sound and encoding != "utf-8" else verdict.diagnosis.value
