"""A plan, told in plain words and spelled as settings."""

from collections.abc import Iterator, Sequence

from mojiscope.charsets.table import UTF8, Charset, Family
from mojiscope.codes import Cause, Code
from mojiscope.diagnose.confidence import BINARY_FIELDS, UNKNOWN, doubt_about
from mojiscope.diagnose.framing import Frame
from mojiscope.diagnose.model import Alternative, Diagnosis, Step, Verdict
from mojiscope.diagnose.planner import Planned
from mojiscope.document.labels.formats import formats_of
from mojiscope.document.pages import Document
from mojiscope.history.model import AS_IT_STANDS, History, everyday_name
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Remedy, Setting
from mojiscope.unicode.characters import plural
lazy from mojiscope.diagnose.explanation import Explanation

# What `mend` fixes unasked, beside the histories.
ALWAYS_FIXED = {
    Code.CESU_8: "{} written as two surrogates (CESU-8), as Java and Oracle do",
    Code.FOLDED_CHARACTER: "{} split by the folding of a long line",
    Code.STRAY_BOM: "{} in mid-file, most likely where files were joined",
    Code.DOUBLED_CR: "{} with a doubled CR",
}
_NOUNS = {Code.STRAY_BOM: "BOM", Code.DOUBLED_CR: "line end"}
# The code of the step that reads the whole file in another encoding.
ENCODING = "encoding"
_SAMPLE_LENGTH = 60
_FAR_BEHIND = 12.0  # nats


def fix_step(code: Code, count: int) -> Step:
    return Step(code, ALWAYS_FIXED[code].format(plural(count, _NOUNS.get(code, "character"))), count)


def tell(planned: Planned, given: Document) -> Verdict | None:
    """None if there is no encoding damage."""
    trial, doubt = planned.trial, doubt_about(planned)
    steps = (*_layout_steps(planned), *_history_steps(planned))
    steps += tuple(fix_step(code, trial.codes[code]) for code in ALWAYS_FIXED if trial.codes[code])
    losses = list(_losses(planned))
    if not (steps or losses):
        return None
    if doubt == BINARY_FIELDS:
        return _with_binary_fields(planned, steps[:1])
    sentence = "; ".join(step.sentence for step in steps) or everyday_name(planned.document.charset)
    if losses:
        sentence += f"{'; and' if steps else ', but'} {' and '.join(losses)}"
    if doubt == UNKNOWN:
        sentence = f"{UNKNOWN}. The nearest: {sentence}"
    elif doubt:
        sentence = f"Perhaps {sentence}. {doubt[0].upper()}{doubt[1:]}"
    elif not steps:
        sentence = f"This is {sentence}"
    return Verdict(
        _diagnosis(planned, steps),
        f"{_capitalised(sentence)}.",
        _remedies(planned, planned.repair.histories),
        Remedy(Setting.INVALID, "replace") if losses and not doubt else None,
        steps,
        doubt,
        tuple(_alternatives(planned)) if doubt else (),
        tuple(trial.doubts),
        trial.doubt_count,
        planned.repair if planned.document.charset == given.charset or planned.repair.opens_in else None,
        not planned.is_whole,
        planned.readings,
    )


def _with_binary_fields(planned: Planned, steps: tuple[Step, ...]) -> Verdict:
    """What the model makes of such fields is chance, so only the encoding is told."""
    histories = () if planned.frames else planned.repair.histories[:1]
    return Verdict(
        Diagnosis.OTHER_ENCODING,
        f"Perhaps {steps[0].sentence}, but {BINARY_FIELDS}. Take the text fields out by their record layout first.",
        _remedies(planned, histories),
        steps=steps,
        doubt=BINARY_FIELDS,
    )


def _capitalised(sentence: str) -> str:
    """The names of encodings stay as they are."""
    return sentence[0].upper() + sentence[1:] if sentence.startswith(("no ", "text ")) else sentence


def _layout_steps(planned: Planned) -> Iterator[Step]:
    document, repair, frames = planned.document, planned.repair, planned.frames
    if repair.wrapping:
        code = Code.MOJIBAKE if repair.wrapping.read_as else Code.UTF16_REGION
        yield Step(code, repair.wrapping.in_words(), 1)
        return
    if frames:
        charset = frames[0].charset
        yield Step(ENCODING, f"text in {everyday_name(charset)}{' with no BOM' * charset.is_unicode}", 1)
    if count := planned.trial.codes[Code.UTF16_REGION]:
        region = next(Facts(document, repair=repair).all_regions())
        name = everyday_name(region.charset)
        if repair.opens_in:
            yield Step(Code.ASCII_REGION, f"8-bit text appended to {name} at offset {region.end}", count)
        else:
            more = f", and in {plural(count - 1, 'more place')}" if count > 1 else ""
            yield Step(Code.UTF16_REGION, f"{name} text appended at offset {region.start}{more}", count)


def _history_steps(planned: Planned) -> Iterator[Step]:
    trial, histories = planned.trial, planned.repair.histories
    for history in sorted(
        set(histories) - {AS_IT_STANDS}, key=lambda one: (-trial.changed_lines[one], one.spelling)
    ):
        count, sentence = (
            trial.changed_lines[history],
            _told(history, planned, planned.selection and planned.selection.best),
        )
        if len(histories) == 1 and not history.is_mojibake:
            yield Step(ENCODING, f"{sentence}, not UTF-8", count)
            continue
        looked = "" if planned.is_whole else " looked at"
        code = Code.MOJIBAKE if history.is_mojibake else Cause.FALLBACK
        among = "" if history.is_mojibake or AS_IT_STANDS not in histories else " among UTF-8"
        yield Step(code, f"{sentence}{among}: {count:,} of {plural(trial.lines, 'line')}{looked}", count)


def _told(history: History, planned: Planned, explanation: Explanation | None) -> str:
    languages = dict(zip(explanation.histories, explanation.languages, strict=True)) if explanation else {}
    # A history works on the text as UTF-8, whatever the file itself was last saved in.
    outer = planned.repair.wrapping.charset if planned.repair.wrapping else planned.document.charset
    whole = history._replace(saved_as=outer) if outer is not UTF8 else history
    return f"{languages.get(history) or 'text'} in {whole.in_words()}"


def _losses(planned: Planned) -> Iterator[str]:
    trial = planned.trial
    least = "" if planned.is_whole else "at least "
    if trial.cuts:
        verb = "is" if trial.cuts == 1 else "are"
        cause = "most likely by a byte limit or a broken download"
        yield f"{least}{plural(trial.cuts, 'character')} {verb} cut off, {cause}"
    if trial.lost:
        yield f"the text lost in {least}{plural(trial.lost, 'place')} can only be marked"
    if trial.unexplained and planned.document.charset.family is Family.UTF16:
        # The trial sees each as the three bytes of a surrogate in UTF-8.
        yield f"nothing explains {least}{plural(-(-trial.unexplained // 3), 'code unit')}"
    elif trial.unexplained:
        yield f"nothing explains {least}{plural(trial.unexplained, 'byte')}"


def _diagnosis(planned: Planned, steps: Sequence[Step]) -> Diagnosis:
    codes, trial = {step.code for step in steps}, planned.trial
    if Code.UTF16_REGION in codes:
        return Diagnosis.DAMAGED if planned.repair.wrapping else Diagnosis.UTF16_APPENDED
    if codes & {Cause.FALLBACK, Code.ASCII_REGION}:
        return Diagnosis.MIXED
    if ENCODING in codes:
        return Diagnosis.OTHER_ENCODING
    if Code.MOJIBAKE in codes:
        return Diagnosis.MOJIBAKE
    if trial.unexplained or codes & {Code.CESU_8, Code.FOLDED_CHARACTER}:
        return Diagnosis.DAMAGED
    return Diagnosis.CUT_OFF if trial.cuts else Diagnosis.BLEMISHED


def _remedies(
    planned: Planned, histories: Sequence[History], frame: Frame | None = None
) -> tuple[Remedy, ...]:
    repair, codes = planned.repair, planned.trial.codes
    frame = frame or next(iter(planned.frames), None)
    source: Charset | None = frame.charset if frame and not frame.wrapping else None
    if len(histories) == 1 and not histories[0].is_mojibake and histories[0] != AS_IT_STANDS:
        source, histories = histories[0].saved_as, ()
    remedies = [Remedy(Setting.SOURCE, source.name)] if source else []
    if histories and tuple(histories) != (AS_IT_STANDS,):
        remedies.append(Remedy(Setting.HISTORY, ",".join(sorted(history.spelling for history in histories))))
    fixes = [code for code in ALWAYS_FIXED if codes[code]]
    if codes[Code.UTF16_REGION]:
        fixes.append(Code.ASCII_REGION if repair.opens_in else Code.UTF16_REGION)
    remedies += (Remedy(Setting.FIX, code) for code in fixes)
    is_labelled = remedies and formats_of(planned.document)
    return (*remedies, *([Remedy(Setting.DECLARATION, "update")] if is_labelled else []))


def _alternatives(planned: Planned) -> Iterator[Alternative]:
    for frame in planned.frames if len(planned.frames) > 1 else ():
        if not frame.wrapping or frame is planned.frames[0]:
            sentence = frame.wrapping.in_words() if frame.wrapping else everyday_name(frame.charset)
            others = [other.sample.split() for other in planned.frames if other is not frame]
            yield Alternative(sentence, _sample(frame.sample.split(), others), _remedies(planned, (), frame))
    if len(planned.frames) > 1 or not (selection := planned.selection):
        return
    near = [rival for rival in selection.rivals if rival.cost < selection.best.cost + _FAR_BEHIND]
    explanations = (selection.best, *(near or selection.rivals[:1]))
    for one in explanations:
        histories = [history for history in one.histories if history != AS_IT_STANDS]
        sentence = " and ".join(_told(history, planned, one) for history in histories) or "as it stands"
        remedies = tuple(
            remedy
            for remedy in _remedies(planned, one.histories)
            if remedy.setting is not Setting.FIX or remedy.value not in ALWAYS_FIXED
        )
        if not histories:
            remedies = (Remedy(Setting.HISTORY, AS_IT_STANDS.spelling), *remedies)
        yield Alternative(
            sentence,
            _sample(one.texts, [other.texts for other in explanations if other is not one]),
            remedies,
        )


def _sample(words: Sequence[str], others: Sequence[Sequence[str]]) -> str:
    """The words that tell it from the nearest other reading come first."""
    telling = [
        word for number, word in enumerate(words) if others and list(others[0][number : number + 1]) != [word]
    ]
    text = " ".join(dict.fromkeys([*telling, *words]))[:_SAMPLE_LENGTH]
    return "".join("\ufffd" if "\ud800" <= character <= "\udfff" else character for character in text)
