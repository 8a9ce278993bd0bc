"""One file of a tree mended, for the command and the screen alike."""

from typing import Final, Literal, NamedTuple

from mojiscope.api.jobs import Job
from mojiscope.conversion import output
from mojiscope.conversion.losses import describe_loss
from mojiscope.conversion.run import Outcome, run
from mojiscope.conversion.summary import changes_made
from mojiscope.diagnose.candidates import excerpt_in
from mojiscope.tree.mirror import make_folders_for, mirrored
from mojiscope.tree.walk import Found
from mojiscope.unicode.characters import plural

Result = Literal["clean", "mended", "unsure", "stopped"]
MENDED: Final = "mended"
SAMPLE_LENGTH, _SAMPLE_BLOCKS = 36, 4


class Where(NamedTuple):
    folder: str | None = None  # to mirror the tree in
    in_place: bool = False
    force: bool = False
    dry_run: bool = False

    def path_for(self, found: Found, job: Job) -> str | None:
        if not self.folder:
            return found.path if self.in_place else None
        source = job.converter.document.source
        # A packed file's content goes by its own name.
        suffix = source.name.removeprefix(source.content_name) if source.packing else ""
        return mirrored(found, self.folder).removesuffix(suffix)


def mend_file(found: Found, job: Job, where: Where) -> Outcome:
    path, converter = where.path_for(found, job), job.converter
    if where.folder and not where.dry_run:
        make_folders_for(found, where.folder)
    if job.stop:
        return job.stop
    if where.folder and where.dry_run and path:
        output.require_free(path, converter.document.source, replace=where.force)
    if not path or (where.folder and where.dry_run):
        return run(converter)
    # Not even a draft is made beside a file that needs nothing.
    if where.in_place and job.verdict and not job.verdict.steps and (outcome := run(converter)).is_unchanged:
        return outcome
    return output.write_or_rehearse(
        converter, path, replace=where.force, in_place=where.in_place, dry_run=where.dry_run
    )


def result_of(job: Job, outcome: Outcome) -> Result:
    if outcome.is_refused:
        return "unsure" if job.stop else "stopped"
    return "clean" if outcome.is_unchanged else MENDED


def sample_of(job: Job) -> str:
    """Of the output."""
    texts = zip(range(_SAMPLE_BLOCKS), job.converter.read_back(), strict=False)
    return excerpt_in(next((text for _, text in texts if not text.isascii()), ""), SAMPLE_LENGTH)


def in_words(job: Job, outcome: Outcome) -> str:
    """What is done to the file, or why nothing is."""
    converter, verdict = job.converter, job.verdict
    if outcome.objection:
        return outcome.objection.for_commands
    if outcome.is_refused:
        first = [
            f", first at line {one.position.line}: {describe_loss(one, converter)}"
            for one in outcome.losses[:1]
        ]
        return f"{plural(outcome.loss_count, 'loss')}{''.join(first)}."
    if verdict and verdict.steps:
        doubts = f" {plural(verdict.doubtful_count, 'place')} in doubt." if verdict.doubtful_count else ""
        return verdict.sentence + doubts
    source, target = converter.document.charset, converter.target
    changes = changes_made(outcome, converter.plan, plan_is_ours=True)
    changes = [f"{source.name} to {target.name}", *changes] if source != target else changes
    return (
        f"{', '.join(changes)}."
        if changes
        else "Nothing changes."
        if outcome.is_unchanged
        else "BOM or line ends."
    )
