"""`mojiscope mend DIR`: a row for each file that needs anything, and totals."""

import os
import sys
from argparse import Namespace

from mojiscope.api.jobs import Job, job_for
from mojiscope.api.tree_files import Where, in_words, mend_file
from mojiscope.conversion.decisions import AtPlace
from mojiscope.conversion.run import Outcome
from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.candidates import excerpt_in
from mojiscope.diagnose.command_line import command_for
from mojiscope.document.declared import chooser_for
from mojiscope.document.source import STDIN, Source
from mojiscope.errors import Problem
from mojiscope.tree.mirror import require_distinct
from mojiscope.tree.stories import story_of
from mojiscope.tree.walk import Found
from mojiscope.tui.cli.commands.convert import plan_of, print_diff
from mojiscope.tui.cli.commands.files import Done, Files
from mojiscope.tui.cli.commands.mend_report import MendReport
from mojiscope.tui.cli.console import say
from mojiscope.tui.text.styles import StyleName
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import path_word

_CLEAN, _MENDED, _UNSURE, _STOPPED = "clean", "mended", "unsure", "stopped"
_STYLES: dict[str, StyleName] = {_MENDED: "good", _UNSURE: "warning", _STOPPED: "error"}
_WIDEST_PATH, _SAMPLE, _SAMPLE_BLOCKS, _MOST_READINGS = 48, 36, 4, 3


class MendTree:
    def __init__(self, options: Namespace) -> None:
        self._options, self._choose, self._plan = options, chooser_for(options.source), plan_of(options)
        if not (options.output or options.in_place or options.dry_run or options.diff):
            raise Problem(
                "for a folder, say what to do: --dry-run to review, then --in-place, or -o FOLDER for a copy"
            )
        if any(isinstance(one, AtPlace) for one in self._plan.decisions) or STDIN in options.paths:
            raise Problem(
                "a folder cannot go with standard input, --leave, --put or --read; mend that file by itself"
            )
        if options.output and os.path.exists(options.output) and not os.path.isdir(options.output):
            raise Problem(f"-o {options.output} is not a folder; name one, new or old, to mirror the tree in")
        self._where = Where(options.output, options.in_place, options.force, options.dry_run or options.diff)
        self._files = Files(options, avoid=options.output)
        if options.output:
            require_distinct(self._files.found, options.output)
        self._width = min(max((len(found.path) for found in self._files.found), default=0), _WIDEST_PATH)

    def run(self) -> int:
        totals, options = self._files.run(self._mend), self._options
        if not (options.json or (options.quiet and not totals.status)):
            results, verb = totals.results, "would be mended" if self._where.dry_run else _MENDED
            copied = " and copied" if options.output and not self._where.dry_run else ""
            counts = [f"{results[_MENDED]:,} {verb}", f"{results[_CLEAN]:,} clean{copied}"]
            counts += (
                f"{results[kind]:,} {kind} and not written" for kind in (_UNSURE, _STOPPED) if results[kind]
            )
            totals.print(f"{plural(totals.stories.total(), 'file')}: {', '.join(counts)}")
        return totals.status

    def _mend(self, source: Source, found: Found) -> Done:
        options = self._options
        # A link may lead out of the tree, or to a file that is mended under its own name.
        if options.in_place and not found.is_named and (found.is_link or source.packing):
            return Done(left_out="link" if found.is_link else "packed file")
        job = job_for(source, Settings(self._choose(source), self._plan), mends=True)
        assert job.verdict
        outcome = mend_file(found, job, self._where)
        result = (
            _UNSURE
            if job.stop
            else _STOPPED
            if outcome.is_refused
            else _CLEAN
            if outcome.is_unchanged
            else _MENDED
        )
        path = self._where.path_for(found, job)
        words = ["-o", path_word(path)] if options.output and path else ["--in-place"]
        if options.json:
            MendReport(job, outcome, path, options).print_json(
                sys.stdout, options.max_losses or sys.maxsize, words
            )
        elif options.diff and result == _MENDED:
            print_diff(job.converter)
        elif outcome.is_refused or (result == _MENDED and (outcome.loss_count or not options.quiet)):
            self._print_row(result, job, outcome, words)
        codes = {*(str(step.code) for step in job.verdict.steps), *map(str, outcome.remaining)}
        return Done(
            int(outcome.is_refused),
            story_of(job.verdict, job.converter.document),
            tuple(codes),
            result=result,
        )

    def _print_row(self, result: str, job: Job, outcome: Outcome, words: list[str]) -> None:
        source, verdict = job.converter.document.source, job.verdict
        label = "sure" if result == _MENDED and self._where.dry_run else result
        sample = f'  "{_sample(job)}"' if result == _MENDED else ""
        losses = f" {plural(outcome.loss_count, 'loss')}." if result == _MENDED and outcome.loss_count else ""
        say(
            (f"{label:<8}", _STYLES[result]),
            (f"{source.name:<{self._width}}  ", "title"),
            in_words(job, outcome) + losses + sample,
        )
        for reading in verdict.alternatives[:_MOST_READINGS] if verdict and job.stop else ():
            command = command_for("mend", job.given.with_remedies(reading.remedies), words, source)
            say(f"{'':8}{command}", (f'  # "{reading.sample[:_SAMPLE]}"', "label"))
        if outcome.is_refused and not (job.stop and verdict and verdict.alternatives):
            say(f"{'':8}{command_for('mend', job.given, ['--dry-run'], source)}", ("  # says more", "label"))


def _sample(job: Job) -> str:
    texts = zip(range(_SAMPLE_BLOCKS), job.converter.read_back(), strict=False)
    return excerpt_in(next((text for _, text in texts if not text.isascii()), ""), _SAMPLE)
