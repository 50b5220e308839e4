"""The pictures and voices that raters got. Originals stay behind: their metadata can name people."""

import shutil
from pathlib import Path

from django.core.files.storage import default_storage

from annotation.errors import Refusal
from annotation.jobs.kinds import Progress
from annotation.models import Stimulus
from exports.moment import Moment
from exports.tables.instances import media_path


def write_media(folder: Path, moment: Moment, progress: Progress) -> None:
    stimuli = Stimulus.objects.filter(instance__study=moment.study)
    total = stimuli.count()
    fields = ("instance__name", "instance__key", "modality", "file", "masked_file")
    for done, (name, key, modality, file, masked) in enumerate(stimuli.values_list(*fields).iterator()):
        progress(done, total, "Copying media")
        for kind, stored in ((modality, file), ("masked", masked))[: 1 + bool(masked)]:
            target = folder / media_path(key, kind, stored)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                shutil.copyfile(default_storage.path(stored), target)
            except FileNotFoundError as error:
                raise Refusal(
                    f"The {modality} of “{name}” is not in the data folder."
                    " If it was erased or remade just now, export again."
                ) from error
