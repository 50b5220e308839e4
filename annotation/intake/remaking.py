"""Preparing a study's media again from the originals, after a setting that shapes it has changed."""

from annotation import pools
from annotation.intake.converting import Converted, convert, in_parallel, treatment_of
from annotation.intake.listing import Source
from annotation.intake.storing import delete_stored, scratch_folder, stored_path, storing
from annotation.jobs.kinds import Progress, Stale
from annotation.locking import locked
from annotation.models import Stimulus, Study


def remake_stale(stale: Stale, progress: Progress) -> None:
    if study := Study.objects.filter(pk=stale.study_id, media_outdated=True).first():
        remake_media(study, progress)


def remake_media(study: Study, progress: Progress) -> list[str]:
    """Returns what the researcher should know about the new files."""
    treatment = treatment_of(study)
    stimuli = [
        stimulus
        for stimulus in Stimulus.objects.filter(instance__study=study)
        if stimulus.details.get("treatment") != treatment.of(stimulus.modality)
    ]
    with scratch_folder() as scratch, storing(study) as store:

        def remade(stimulus: Stimulus) -> tuple[Converted, str, str]:
            kept = {key: value for key, value in stimulus.details.items() if key == "video"}
            source = Source(stored_path(stimulus.original), stimulus.source_name, kept)
            converted = convert(source, stimulus.modality, treatment, scratch)
            return converted, store(converted.file), store(converted.masked_file)

        results = in_parallel(remade, stimuli, progress, "Preparing media again")
        unused = []
        with locked(study):
            study.refresh_from_db()
            still_wanted = treatment_of(study) == treatment
            for old, (converted, file, masked_file) in zip(stimuli, results, strict=True):
                # The instance may have been erased meanwhile, or remade by another process.
                replaced = still_wanted and Stimulus.objects.filter(pk=old.pk, file=old.file).update(
                    file=file, masked_file=masked_file, sha256=converted.sha256, details=converted.details
                )
                unused += [old.file, old.masked_file] if replaced else [file, masked_file]
            if still_wanted:
                study.media_outdated = False
                study.save(update_fields=["media_outdated"])
                pools.sync_pools(study)
    delete_stored(unused)
    if not still_wanted:
        return remake_media(study, progress)
    return [note for converted, _, _ in results for note in converted.notes]
