"""check, detect, convert, mend and open. docs/python.md is their manual."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, TextIO, Unpack, cast
lazy from pathlib import Path

from mojiscope.api.findings import Check, Detection, check_of, detection_of, findings_of
from mojiscope.api.options import Options, RepairOptions, listed, plan_from
from mojiscope.api.sources import Given, source_of
from mojiscope.document.declared import Chooser, chooser_for, declared
from mojiscope.document.pages import Document
from mojiscope.errors import BadValue, Problem
from mojiscope.rules.catalogue import parse_codes
from mojiscope.rules.model import Severity
lazy from mojiscope.api.conversions import Conversion, Mending
lazy from mojiscope.api.reading import text_stream
lazy from mojiscope.api.running import Destination, carry_out
lazy from mojiscope.conversion.plan import Plan
lazy from mojiscope.diagnose.candidates import suggest
lazy from mojiscope.diagnose.report import Report

Output = str | os.PathLike[str] | None


@contextmanager
def _as_values() -> Iterator[None]:
    """Whatever is wrong with the arguments is a ValueError."""
    try:
        yield
    except Problem as problem:
        raise BadValue(str(problem)) from None


def _understood(encoding: str | None, to: str, options: Mapping[str, object]) -> tuple[Chooser, Plan]:
    if unknown := options.keys() - Options.__annotations__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    with _as_values():
        return chooser_for(encoding), plan_from(to, options)


def check(
    source: Given,
    encoding: str | None = None,
    level: Literal["error", "warning", "note"] = "warning",
    *,
    ignore: str | Iterable[str] = (),
    max_findings: int = 100,
    name: str | None = None,
    unpack: bool = False,
    parallel: bool = False,
) -> Check:
    """Every problem, at its line, column and byte. A `max_findings` of 0 lists them all."""
    if str(level).upper() not in Severity.__members__ or max_findings < 0:
        raise BadValue("level is error, warning or note, and max_findings is 0 or more")
    with _as_values():
        choose, ignored = chooser_for(encoding), parse_codes(",".join(listed(ignore)))
    with source_of(source, name, unpack=unpack, parallel=parallel) as opened:
        report = Report(
            Document(opened, choose(opened)),
            Severity[level.upper()],
            ignored,
            max_findings or None,
            is_declared=choose is declared,
        )
        return check_of(report, list(findings_of(report)))


def detect(
    source: Given, *, name: str | None = None, unpack: bool = False, parallel: bool = False
) -> Detection:
    """The encodings that read all of it, the likeliest first."""
    with source_of(source, name, unpack=unpack, parallel=parallel) as opened:
        return detection_of(suggest(opened), Document(opened))


def convert(
    source: Given,
    encoding: str | None = None,
    to: str = "utf-8",
    *,
    output: Output = None,
    in_place: bool = False,
    force: bool = False,
    dry_run: bool = False,
    max_losses: int = 1000,
    name: str | None = None,
    unpack: bool = False,
    parallel: bool = False,
    **options: Unpack[Options],
) -> Conversion:
    """Exactly as asked. Raises `Refused` at a loss that no policy allows, or an objection."""
    choose, plan = _understood(encoding, to, options)
    with source_of(source, name, unpack=unpack, parallel=parallel) as opened:
        destination = Destination(None if output is None else os.fspath(output), in_place, force, dry_run)
        return carry_out(opened, choose(opened), plan, destination, max_losses, mends=False)


def mend(
    source: Given,
    encoding: str | None = None,
    to: str = "utf-8",
    *,
    output: Output = None,
    in_place: bool = False,
    force: bool = False,
    dry_run: bool = False,
    max_losses: int = 1000,
    name: str | None = None,
    unpack: bool = False,
    parallel: bool = False,
    **options: Unpack[Options],
) -> Mending:
    """Finds what happened, and undoes it. Raises `Refused` as `convert` does, and where it is unsure."""
    choose, plan = _understood(encoding, to, options)
    with source_of(source, name, unpack=unpack, parallel=parallel) as opened:
        destination = Destination(None if output is None else os.fspath(output), in_place, force, dry_run)
        return cast("Mending", carry_out(opened, choose(opened), plan, destination, max_losses, mends=True))


def open(
    source: Given | str,
    encoding: str | None = None,
    fallback: str | None = None,
    *,
    mend: bool = False,
    newline: Literal["", "keep", "lf", "crlf", "cr"] = "keep",
    name: str | None = None,
    unpack: bool = False,
    **options: Unpack[RepairOptions],
) -> TextIO:
    """The text, to be read. All of it is checked first, so `Refused` is raised here and never in mid-file."""
    if encoding in ("r", "rt", "rb", "w"):
        raise BadValue("open takes no mode, and only reads; its second argument is the encoding")
    settled = {"fallback": fallback, "newline": newline or "keep", "bom": "remove", "declaration": "keep"}
    choose, plan = _understood(encoding, "utf-8", {**options, **settled})
    if plan.invalid == "keep":
        raise BadValue("text cannot hold invalid bytes; choose invalid replace, skip or escape")
    return text_stream(
        Path(source) if isinstance(source, str) else source, choose, plan, name, unpack=unpack, mends=mend
    )
