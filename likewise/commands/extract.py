import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import click
from django.urls import reverse

from annotation import studies
from annotation.errors import Refusal
from annotation.jobs.kinds import Progress
from annotation.models import Study
from annotation.readers.problems import refuse_any
from annotation.site import absolute_url
from annotation.staff import audit
from annotation.video.extracting import extract
from annotation.video.folders import Written, write_candidates
from annotation.video.footage import probe
from annotation.video.models import MIN_WIDTH, Video
from exports.spreadsheet import write_csv
from likewise.progress_bar import progress_bar

T = TypeVar("T")


@click.command()
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--study", "slug", metavar="SLUG", help="Put the candidates on this study's curation page.")
@click.option(
    "--adults-with-rights",
    is_flag=True,
    help="Create that study if it is new, confirming that the people shown are adults and that you may use"
    " the footage.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Without a study, write the candidates into this folder.  [default: candidates]",
)
@click.option(
    "--min-width",
    type=click.IntRange(1, 10_000),
    default=MIN_WIDTH,
    show_default=True,
    help="Refuse narrower footage.",
)
def command(
    videos: Sequence[Path], slug: str | None, adults_with_rights: bool, out: Path | None, min_width: int
) -> None:
    """Find frontal faces, whole bodies and clear speech in each VIDEO.

    With --study, prints the address of the page on which to make instances from them. Without it, writes
    them as files and prints a CSV of their times. A video that is refused does not stop the others.
    """
    if slug and out:
        raise click.UsageError("Give either --study or --out.")
    problems: list[str] = []

    def each(work: Callable[[Path, Progress], T]) -> Iterator[T]:
        for path in videos:
            try:
                with progress_bar("second") as progress:
                    result = work(path, progress)
            except Refusal as refusal:
                problems.append(str(refusal))
            else:
                yield result

    if slug:
        study = _study(slug, adults_with_rights)
        for video in each(lambda path, progress: extract(study, path, progress, min_width)):
            _announce(study, video)
    else:
        folder = out or Path("candidates")
        found = each(lambda path, progress: _write(path, folder, progress, min_width))
        write_csv(sys.stdout, Written._fields, (row for rows in found for row in rows))
    refuse_any(problems, f"{len(problems)} of {len(videos)} videos could not be used.")


def _write(path: Path, folder: Path, progress: Progress, min_width: int) -> list[Written]:
    footage = probe(path, path.name, min_width)
    written = write_candidates(footage, folder, progress)
    _note(footage.warning)
    return written


def _note(warning: str) -> None:
    if warning:
        click.echo(f"Note: {warning}", err=True)


def _study(slug: str, adults_with_rights: bool) -> Study:
    if Study.objects.filter(slug=slug).exists():
        return studies.get_study(slug)
    if not adults_with_rights:
        raise Refusal(f"There is no study “{slug}”. To create it, add --adults-with-rights (see --help).")
    return studies.create_study(slug=slug, adults_with_rights=True)


def _announce(study: Study, video: Video) -> None:
    counts = Counter(video.candidates.values_list("modality", flat=True))
    summary = f"{video.name}: faces {counts['face']}, outfits {counts['dressing']}, voices {counts['voice']}."
    audit.record(study, None, "Scanned a video", summary)
    _note(video.problem)
    click.echo(summary, err=True)
    click.echo(absolute_url(reverse("curation:video", args=[study.slug, video.pk])))
