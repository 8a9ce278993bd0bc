"""`mojiscope mend DIR`: a row for each file that needs anything, and totals."""

import os
import sys
from argparse import Namespace

from mojiscope.api.jobs import Job, job_for
from mojiscope.api.tree_files import MENDED, SAMPLE_LENGTH, Where, in_words, mend_file, result_of, sample_of
from mojiscope.conversion.decisions import AtPlace
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.run import Outcome
from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.command_line import command_for
from mojiscope.document.declared import chooser_for, declared
from mojiscope.document.source import STDIN, Source
from mojiscope.errors import Problem
from mojiscope.tree.mirror import require_distinct
from mojiscope.tree.stories import story_of
from mojiscope.tree.walk import Found
from mojiscope.tui.cli.commands.convert import plan_of, print_diff
from mojiscope.tui.cli.commands.files import Done, Files
from mojiscope.tui.cli.commands.mend_report import MendReport
from mojiscope.tui.cli.console import say
from mojiscope.tui.text.styles import RESULT_STYLES
from mojiscope.unicode.characters import plural
from mojiscope.unicode.safe_text import path_word

_WIDEST_PATH, _MOST_READINGS = 48, 3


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
            require_distinct(self._files.found, options.output, self._files.found, unpacks=options.unpack)
        self._width = min(max((len(found.path) for found in self._files.found), default=0), _WIDEST_PATH)

    def run(self) -> int:
        options = self._options
        leaves_ascii = self._plan == Plan() and not (options.source or options.output or options.json)
        # In place, a link is left out whatever it leads to.
        leaves_ascii &= not (options.in_place and any(found.is_link for found in self._files.found))
        totals = self._files.run(self._mend, Done(story="clean", result="clean") if leaves_ascii else None)
        if not (options.json or (options.quiet and not totals.status)):
            results, verb = totals.results, "would be mended" if self._where.dry_run else MENDED
            copied = " and copied" if options.output and not self._where.dry_run else ""
            counts = [f"{results[MENDED]:,} {verb}", f"{results['clean']:,} clean{copied}"]
            counts += (
                f"{results[kind]:,} {kind} and not written" for kind in ("unsure", "stopped") if results[kind]
            )
            totals.print(f"{plural(totals.stories.total(), 'file')}: {', '.join(counts)}")
            if options.in_place and results[MENDED] and self._choose is declared:
                say("If an .editorconfig names their old encoding, change it too.")
        return totals.status

    def _mend(self, source: Source, found: Found) -> Done:
        options = self._options
        # A link may lead out of the tree, or to a file that is mended under its own name.
        if options.in_place and not found.is_named and (found.is_link or source.packing):
            return Done(left_out="link" if found.is_link else "packed file")
        job = job_for(source, Settings(self._choose(source), self._plan), mends=True)
        assert job.verdict
        outcome = mend_file(found, job, self._where)
        result = result_of(job, outcome)
        path = self._where.path_for(found, job)
        words = ["-o", path_word(path)] if options.output and path else ["--in-place"]
        if options.json:
            MendReport(job, outcome, path, options).print_json(
                sys.stdout, options.max_losses or sys.maxsize, words
            )
        elif options.diff and result == MENDED:
            print_diff(job.converter)
        elif outcome.is_refused or (result == MENDED and (outcome.loss_count or not options.quiet)):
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
        label = "sure" if result == MENDED and self._where.dry_run else result
        sample = f'  "{sample_of(job)}"' if result == MENDED else ""
        losses = f" {plural(outcome.loss_count, 'loss')}." if result == MENDED and outcome.loss_count else ""
        say(
            (f"{label:<8}", RESULT_STYLES[result]),
            (f"{source.name:<{self._width}}  ", "title"),
            in_words(job, outcome) + losses + sample,
        )
        for reading in verdict.alternatives[:_MOST_READINGS] if verdict and job.stop else ():
            command = command_for("mend", job.given.with_remedies(reading.remedies), words, source)
            say(f"{'':8}{command}", (f'  # "{reading.sample[:SAMPLE_LENGTH]}"', "label"))
        if outcome.is_refused and not (job.stop and verdict and verdict.alternatives):
            say(
                f"{'':8}{command_for('mend', job.given, ['--dry-run', *words], source)}",
                ("  # says more", "label"),
            )
