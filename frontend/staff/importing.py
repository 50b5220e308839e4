"""Taking in rankings, labels or scores that were gathered elsewhere, with an entry in the audit log."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotation.intake.rankings import ImportedRankings, import_rankings
from annotation.labelling.importing import ImportedLabels, import_labels
from annotation.models import Study
from annotation.readers import limits
from annotation.readers.archives import safe_path
from annotation.staff import audit
from annotation.uploads.receiving import save_stream
from scoring.importing import ImportedScores, import_scores

KINDS = ("rankings", "labels", "scores")
# The request waits for the import, so larger files are left to the command.
SENT_BYTES = 20 * limits.MB


def import_file(
    study: Study, by: User | None, kind: str, path: Path, group: str = "", task: str = "", attribute: str = ""
) -> str:
    """Returns a summary. `group`, `task` and `attribute` stand in where the file gives none."""
    imported: ImportedRankings | ImportedLabels | ImportedScores
    if kind == "scores":
        imported = import_scores(study, path, group, task)
        summary = str(imported)
    else:
        if kind == "rankings":
            imported = import_rankings(study, path, group, task)
        else:
            imported = import_labels(study, path, attribute)
        summary = f"{kind.capitalize()}: {imported.added:,} added, {imported.known:,} already there."
        if imported.left_out:
            summary += f" {imported.left_out:,} marked as excluded were left out, since their raters are not."
    if imported.added:
        audit.record(study, by, f"Imported {kind}", summary)
    return summary


def import_sent(study: Study, by: User, kind: str, file: UploadedFile, **stand_ins: Any) -> str:
    """The file is not kept, since it may name the raters."""
    with TemporaryDirectory() as folder:
        path = Path(folder, safe_path(file.name or "").name)
        save_stream(file, file.size or 0, path, SENT_BYTES)
        return import_file(study, by, kind, path, **stand_ins)
