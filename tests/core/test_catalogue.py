import pickle

from mojiscope.codes import Code
from mojiscope.history.model import parse_histories
from mojiscope.history.repair import Repair
from mojiscope.rules import catalogue
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Rule, Severity
from mojiscope.scan.examine import Examiner, describe
from tests.support import document


def test_every_code_has_a_rule_that_is_called():
    assert list(catalogue.CODES) == list(Code)
    called = {
        *catalogue.OPENING_RULES,
        *catalogue.WHOLE_FILE_RULES,
        *(r.module for r in catalogue.PAGE_RULES),
    }
    assert {info.module for info in catalogue.CODES.values()} == called


def test_the_catalogue_knows_the_hooks_of_each_rule():
    def with_hook(name):
        modules = {info.module for info in catalogue.CODES.values()}
        return {m for m in modules if getattr(catalogue.load(m), name) is not getattr(Rule(), name)}

    assert with_hook("find") == {rule.module for rule in catalogue.PAGE_RULES}
    assert with_hook("evades_sieve") == {rule.module for rule in catalogue.PAGE_RULES if rule.can_evade_sieve}
    assert with_hook("find_at_start") == set(catalogue.OPENING_RULES)
    assert with_hook("find_after_scan") == set(catalogue.WHOLE_FILE_RULES)


def test_findings_are_worded_alike_after_a_pickle():
    text = "#!/bin/sh\r\r\na\u200bb c\xa0d \u202e x\ncafÃ© pаy e\u0301 \x01 "
    repair = Repair(parse_histories("utf-8,utf-8:cp1252:utf-8"), (0, 0))
    facts = Facts(document(text.encode() + b"\xff \x1a"), repair=repair)
    found = list(Examiner.at_level(facts, Severity.NOTE).findings(facts.document.first_page))
    assert len({finding.code for finding in found}) == 11
    for finding in found:
        assert describe(pickle.loads(pickle.dumps(finding)), facts) == describe(finding, facts)
