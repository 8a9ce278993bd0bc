"""The results of `convert` and `mend`, whose fields are those of the commands' JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from mojiscope.codes import Cause
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.losses import Loss as PlacedLoss
from mojiscope.conversion.policies import OnUnmappable
from mojiscope.conversion.run import Outcome, every_loss
from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.model import Verdict
from mojiscope.document.pages import Document
from mojiscope.errors import Problem
from mojiscope.history.model import AS_IT_STANDS
from mojiscope.history.pieces import LOST, Edit
from mojiscope.scan.scanner import position_finder
from mojiscope.unicode.characters import code_point, hex_bytes
lazy from mojiscope.diagnose.command_line import command_for
lazy from mojiscope.diagnose.story import ALWAYS_FIXED, fix_step

_LONGEST_EXCERPT = 96  # bytes


@dataclass(frozen=True)
class Loss:
    kind: str
    offset: int
    line: int
    column: int
    bytes: str
    code_point: str | None = None  # not of invalid bytes
    becomes: str | None = None  # only under translit

    def as_json(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Conversion:
    path: str
    output: str | None
    written: bool
    from_: str
    to: str
    input_bytes: int
    output_bytes: int
    code_points: int
    loss_count: int
    losses: list[Loss]
    repairs: dict[str, int]
    refusal: str | None
    unchanged: bool
    # Empty where the output went to a file.
    data: bytes = field(default=b"", repr=False, kw_only=True)

    def as_json(self) -> dict[str, object]:
        fields = asdict(replace(self, data=b"", losses=[])) | {
            "losses": [loss.as_json() for loss in self.losses]
        }
        return {name.removesuffix("_"): value for name, value in fields.items() if name != "data"}


@dataclass(frozen=True)
class Step:
    code: str
    sentence: str
    count: int


@dataclass(frozen=True)
class Alternative:
    sentence: str
    sample: str
    command: str


@dataclass(frozen=True)
class Doubt:
    offset: int
    line: int
    column: int
    was: str
    now: str


@dataclass(frozen=True)
class Mending(Conversion):
    confidence: str
    steps: list[Step]
    remaining: dict[str, int]
    alternatives: list[Alternative]
    doubtful_count: int
    doubtful: list[Doubt]


class Refused(Problem):
    """A loss, an objection or an unsure plan has stopped a conversion. Nothing was written."""

    def __init__(self, message: str, report: Conversion) -> None:
        super().__init__(message)
        self.report = report

    def __reduce__(self) -> tuple[Any, ...]:
        return Refused, (str(self), self.report)


def loss_of(loss: PlacedLoss, converter: Converter) -> Loss:
    character, is_respelled = loss.character, converter.plan.unmappable == OnUnmappable.TRANSLIT
    becomes = converter.encoder.stand_in(character) if character and is_respelled else None
    spelled = hex_bytes(loss.data)
    return Loss(
        loss.kind.value, loss.offset, *loss.position, spelled, character and code_point(character), becomes
    )


def losses_of(converter: Converter, outcome: Outcome, most: int) -> Iterator[Loss]:
    """One at a time, since there may be millions."""
    return (loss_of(loss, converter) for loss in every_loss(converter, outcome, most))


def conversion_of(converter: Converter, outcome: Outcome, output: str | None, *, written: bool) -> Conversion:
    """Without its losses and its data."""
    document, unchanged = converter.document, (Cause.INVALID, Cause.KEPT)
    return Conversion(
        path=document.source.name,
        output=output,
        written=written,
        from_=document.charset.name,
        to=converter.target.name,
        input_bytes=document.size,
        output_bytes=outcome.output_bytes,
        code_points=outcome.code_points,
        loss_count=outcome.loss_count,
        losses=[],
        repairs={str(cause): count for cause, count in outcome.edits.items() if cause not in unchanged},
        refusal=outcome.objection.for_commands if outcome.objection else None,
        unchanged=outcome.is_unchanged and not outcome.is_refused,
    )


def mending_of(
    conversion: Conversion,
    document: Document,
    outcome: Outcome,
    verdict: Verdict,
    given: Settings,
    words: Sequence[str],
) -> Mending:
    """`words` are the options that say where the output goes, for the commands of the alternatives."""
    alternatives = [
        Alternative(
            one.sentence,
            one.sample,
            command_for("mend", given.with_remedies(one.remedies), words, document.source),
        )
        for one in verdict.alternatives
    ]
    position = position_finder(document)
    return Mending(
        **vars(conversion),
        confidence=verdict.confidence,
        steps=_steps(verdict, outcome),
        remaining={str(code): count for code, count in outcome.remaining.items()},
        alternatives=alternatives,
        doubtful_count=verdict.doubtful_count,
        doubtful=[
            Doubt(edit.start, *position(edit.start), *_was_and_now(edit, document))
            for edit in verdict.doubtful
        ],
    )


def _steps(verdict: Verdict, outcome: Outcome) -> list[Step]:
    """The small fixes are counted again in the run itself, which sees what the others uncover."""
    steps = list(verdict.steps)
    if not outcome.objection:
        steps = [step for step in steps if step.code not in ALWAYS_FIXED]
        steps += (fix_step(code, outcome.edits[code]) for code in ALWAYS_FIXED if outcome.edits[code])
    return [Step(str(code), sentence, count) for code, sentence, count in steps]


def _was_and_now(edit: Edit, document: Document) -> tuple[str, str]:
    block = document.between(edit.start, min(edit.end, edit.start + _LONGEST_EXCERPT))
    is_utf8 = document.charset.name == "utf-8"
    was = block.data.decode(errors="backslashreplace") if is_utf8 else block.decode("replace")
    return was, was if edit.history == AS_IT_STANDS else edit.text.replace(LOST, "\ufffd")
