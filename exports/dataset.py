"""Writing a study's dataset, as it was at one moment."""

import json
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from annotation.intake.study_file import write_study_file
from annotation.jobs.kinds import Progress, no_progress
from annotation.models import Study
from exports import publishing
from exports.columns import Table
from exports.extras import check_extras
from exports.formats.media import write_media
from exports.formats.preflib import write_preflib
from exports.formats.spss import syntax
from exports.formats.tidy import Format, csv_file
from exports.metadata.checksums import CHECKSUMS, checksum, files_in, write_checksums
from exports.metadata.codebook import codebook, readme
from exports.metadata.croissant import croissant
from exports.metadata.provenance import PROVENANCE, provenance
from exports.moment import Moment
from exports.refreshing import current_moment
from exports.report import Report
from exports.tables import features, instances, labels, predictions, rankings, raters, scores
from scoring import rater_quality

_CROISSANT = "croissant.json"


def export_study(
    study: Study, folder: Path, extras: Collection[str] = (), progress: Progress = no_progress
) -> list[Path]:
    """Returns what is at the top of the export. An earlier one is replaced only once the new one is whole."""
    check_extras(extras)
    publishing.refuse_to_overwrite(folder, ["instances.csv", "rankings.csv", "study.toml", "README.md"])
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".export-") as scratch:
        draft = Path(scratch)
        write_dataset(study, draft, extras, progress)
        written = sorted(folder / path.name for path in draft.iterdir())
        publishing.publish(draft, folder)
    return written


def write_dataset(study: Study, folder: Path, extras: Collection[str], progress: Progress) -> datetime:
    """Fill an empty folder. Returns the moment that it shows."""
    if not set(extras).isdisjoint({"report", "features", "predictions"}):
        import_module("exports.preparing").prepare(study, extras, progress)
    if rater_quality.stale_studies().filter(pk=study.pk).exists():
        progress(0, 1, "Measuring raters")
        rater_quality.measure_raters(study)
    with current_moment(study, progress) as moment:
        tables = _tables(moment, extras)
        _write_tables(folder, [*tables, codebook(tables)], extras, progress)
        progress(0, 1, "Writing PrefLib files")
        write_preflib(folder, moment)
        if "media" in extras:
            write_media(folder, moment, progress)
        if "features" in extras:
            progress(0, 1, "Writing features")
            features.write_matrices(folder, moment)
        if "report" in extras:
            Report.of(moment).write(folder)
        progress(0, 1, "Describing the files")
        _describe(folder, moment, tables, extras)
    return moment.taken_at


def _tables(moment: Moment, extras: Collection[str]) -> list[Table]:
    tables = [
        scores.scores(moment),
        rankings.rankings(moment),
        rankings.batches(moment),
        instances.instances(moment, with_media="media" in extras),
        instances.stimuli(moment),
        raters.raters(moment),
        raters.consents(moment),
        scores.reliability(moment),
        scores.distances(moment),
    ]
    if moment.comparisons:
        tables += [scores.agreement(moment), scores.differences(moment)]
    if moment.attributes:
        tables += [
            labels.labels(moment),
            labels.consensus(moment),
            labels.attributes(moment),
            labels.values(moment),
        ]
    if "features" in extras:
        tables += [features.features(moment), features.families(moment)]
    if "predictions" in extras:
        tables.append(predictions.predictions(moment))
    return tables


def _write_tables(folder: Path, tables: Sequence[Table], extras: Collection[str], progress: Progress) -> None:
    """Each table is read once, whatever the number of formats. A format's library loads only if asked for."""
    with ExitStack() as books:
        formats: list[Format] = [partial(csv_file, folder), books.enter_context(syntax(folder / "spss.sps"))]
        if "xlsx" in extras:
            workbook = import_module("exports.formats.workbook").workbook
            formats.append(books.enter_context(workbook(folder / "dataset.xlsx")))
        if "parquet" in extras:
            formats.append(partial(import_module("exports.formats.parquet").parquet_file, folder))
        for table in tables:
            with ExitStack() as files:
                writers = [files.enter_context(open_table(table)) for open_table in formats]
                done = 0
                for chunk in table.chunks():
                    for append in writers:
                        append(chunk)
                    done += len(chunk[0])
                    progress(done, max(done, table.size), f"Writing {table.name}")
        progress(0, 1, "Closing the files")


def _describe(folder: Path, moment: Moment, tables: Sequence[Table], extras: Collection[str]) -> None:
    (folder / "study.toml").write_text(write_study_file(moment.study), "utf-8")
    _write_json(folder / PROVENANCE, provenance(moment, extras))
    present = {path.name for path in folder.iterdir()} | {_CROISSANT, CHECKSUMS}
    (folder / "README.md").write_text(readme(moment, tables, present), "utf-8")
    sums = {name: checksum(folder / name) for name in files_in(folder)}
    _write_json(folder / _CROISSANT, croissant(moment, tables, sums))
    write_checksums(folder, sums | {_CROISSANT: checksum(folder / _CROISSANT)})


def _write_json(path: Path, value: dict[str, Any]) -> None:
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", "utf-8")
