"""How grave findings are. A note can be a warning in some files, or at some places in them."""

from collections.abc import Mapping

from mojiscope.codes import Code
from mojiscope.rules.catalogue import CODES, load
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Finding, Severity


def severity_of(code: Code, facts: Facts) -> Severity:
    """The gravest that a finding with this code can be in this file."""
    info = CODES[code]
    return Severity.WARNING if info.is_raised_in and info.is_raised_in(facts) else info.severity


def finding_severity(finding: Finding) -> Severity:
    return Severity.WARNING if finding.is_raised else CODES[finding.code].severity


def codes_at(level: Severity, facts: Facts) -> frozenset[Code]:
    return frozenset(code for code in CODES if severity_of(code, facts) <= level)


def totals_by_severity(counts: Mapping[Code, int], facts: Facts, level: Severity) -> dict[Severity, int]:
    """`level` is the one at which the findings were counted."""
    totals = dict.fromkeys(Severity, 0)
    for code, count in counts.items():
        usual, gravest = CODES[code].severity, severity_of(code, facts)
        may_be_either = gravest < usual <= level
        raised = load(CODES[code].module).count_raised(facts) if count and may_be_either else None
        at_gravest = count if raised is None else min(raised, count)
        totals[gravest] += at_gravest
        totals[usual] += count - at_gravest
    return totals
