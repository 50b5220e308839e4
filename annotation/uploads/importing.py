"""The worker's part: turning an upload's files into instances."""

from pathlib import Path, PurePosixPath

from annotation.errors import Refusal
from annotation.intake.adding import add_instances
from annotation.intake.folders import files_in
from annotation.intake.sources import unpacked_at
from annotation.jobs.kinds import Progress, Stale
from annotation.readers.archives import unpack
from annotation.uploads.models import Upload
from annotation.uploads.receiving import delete_files


def run(stale: Stale, progress: Progress) -> None:
    waiting = Upload.objects.filter(pk=int(stale.subject), state=Upload.State.IMPORTING)
    upload = waiting.first()
    if upload is None:
        return
    try:
        _unpack_zips(upload.folder, progress)
        outcome = add_instances(
            upload.study,
            upload.folder,
            progress,
            confined=True,
            skip_bad=upload.skip_bad,
            pictures_as=upload.pictures_as,
        )
    except Refusal as refusal:
        problems = _with_files(list(refusal.problems or [refusal.message]), upload.folder, refusal.message)
        summary = refusal.message if refusal.problems else "Nothing was added."
        waiting.update(state=Upload.State.REFUSED, summary=summary, problems=problems)
    else:
        problems = [{"text": text, "file": ""} for text in outcome.refused]
        waiting.update(state=Upload.State.DONE, summary=str(outcome), problems=problems, notes=outcome.notes)
        delete_files(upload.folder)


def _unpack_zips(folder: Path, progress: Progress) -> None:
    """In place, so that one file of a zip can be mended without sending the rest again."""
    zips = {label: path for label, path in files_in(folder, False).items() if label.suffix.lower() == ".zip"}
    for done, (label, path) in enumerate(zips.items()):
        progress(done, len(zips), f"Unpacking {label.name}")
        unpack(path, folder / unpacked_at(label))
        path.unlink()


def _with_files(problems: list[str], folder: Path, heading: str) -> list[dict[str, str]]:
    """Each problem with the file that it is about, where its wording leaves no doubt."""
    labels = list(files_in(folder, follow_links=False)) if folder.is_dir() else []
    return [{"text": text, "file": _named(text, labels) or _named(heading, labels)} for text in problems]


def _named(text: str, labels: list[PurePosixPath]) -> str:
    # Of "list.csv, row 3: face/7.jpg is damaged", the file to mend is the last one named.
    def end_of(spelling: str) -> int:
        padded = f" {text}"
        at = max(padded.rfind(f"{before}{spelling}") for before in " “")
        return at + len(spelling) if at >= 0 else -1

    fits = []
    for label in labels:
        if label.name in text:
            # A manifest names files from its own folder, so any tail of the path may be meant.
            tails = ("/".join(label.parts[start:]) for start in range(len(label.parts)))
            fits += [((end_of(tail), len(tail)), str(label)) for tail in tails if end_of(tail) >= 0]
    best = max((fit for fit, _ in fits), default=None)
    meant = {label for fit, label in fits if fit == best}
    return meant.pop() if len(meant) == 1 else ""
