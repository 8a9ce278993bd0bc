"""The options of `convert` and `mend`, from the words that people give to a plan."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Literal, TypedDict

from mojiscope.charsets.aliases import resolve
from mojiscope.conversion.decisions import Decision, parse_decision
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.policies import Bom, Declaration, Newline, Normalize, OnInvalid, OnUnmappable
from mojiscope.errors import BadValue
from mojiscope.history.model import parse_histories
from mojiscope.rules.catalogue import FIXABLE, parse_codes

# One value, or several.
Words = str | Iterable[str]


class RepairOptions(TypedDict, total=False):
    """Those that bear on the text, whatever it is written as."""

    invalid: Literal["stop", "replace", "skip", "escape", "keep"] | None
    normalize: Literal["nfc", "nfd", "fit"] | None
    history: Words
    fix: Words
    insist: bool
    leave: int | str | Iterable[int | str]
    leave_all: Words
    put: Words
    put_all: Words
    read: Words


class Options(RepairOptions, total=False):
    bom: Literal["add", "remove", "keep"] | None
    newline: Literal["keep", "lf", "crlf", "cr", "nel"]
    unmappable: Literal["stop", "replace", "skip", "xml", "escape", "translit"] | None
    declaration: Literal["update", "keep"] | None
    fallback: str | None
    substitute: Mapping[str, str] | Words


_DECISIONS = ("leave", "leave_all", "put", "put_all", "read", "substitute")


def listed(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}={text}" for key, text in value.items()]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [] if value is None else [str(value)]
    return [str(one) for one in value]


def _policy[Policy: StrEnum](kind: type[Policy], options: Mapping[str, object], name: str) -> Policy | None:
    if (value := options.get(name)) is None:
        return None
    if str(value).lower() not in list(kind):
        raise BadValue(f"{name} cannot be {value!r}; choose {', '.join(kind)}")
    return kind(str(value).lower())


def _without_suffixes(name: str) -> tuple[str, set[str]]:
    """An iconv name such as UTF-8//IGNORE, and what it asks for."""
    name, _, suffixes = name.partition("//")
    asked = set(suffixes.upper().replace(",", " ").replace("/", " ").split())
    if unknown := asked - {"IGNORE", "TRANSLIT"}:
        raise BadValue(f"//{min(unknown)} is not supported; use //TRANSLIT, //IGNORE or --unmappable")
    return name, asked


def _decisions(options: Mapping[str, object]) -> tuple[Decision, ...]:
    given = (
        (f"--{name.replace('_', '-')}", word) for name in _DECISIONS for word in listed(options.get(name))
    )
    return tuple(dict.fromkeys(parse_decision(option, word) for option, word in given))


def plan_from(to: str, options: Mapping[str, object], *, drops: bool = False) -> Plan:
    """`drops` is iconv's -c."""
    target, suffixes = _without_suffixes(to)
    drops = drops or "IGNORE" in suffixes
    lacking = (
        OnUnmappable.TRANSLIT if "TRANSLIT" in suffixes else OnUnmappable.SKIP if drops else OnUnmappable.STOP
    )
    fallback = options.get("fallback")
    return Plan(
        target=None if target.lower() == "same" else resolve(target),
        bom=_policy(Bom, options, "bom"),
        newline=_policy(Newline, options, "newline") or Newline.KEEP,
        invalid=_policy(OnInvalid, options, "invalid") or (OnInvalid.SKIP if drops else OnInvalid.STOP),
        unmappable=_policy(OnUnmappable, options, "unmappable") or lacking,
        declaration=_policy(Declaration, options, "declaration"),
        normalize=_policy(Normalize, options, "normalize"),
        fallback=resolve(str(fallback)).charset if fallback else None,
        fixes=parse_codes(",".join(listed(options.get("fix"))), FIXABLE),
        insist=bool(options.get("insist")),
        histories=parse_histories(",".join(listed(options.get("history")))),
        decisions=_decisions(options),
    )
