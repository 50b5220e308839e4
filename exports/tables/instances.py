"""The instances and their files."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from annotation.models import Stimulus
from annotation.tasks import MODALITIES
from exports.columns import INSTANCE, Column, Row, Table
from exports.moment import Moment

_DETAILS = (
    Column("width", "integer", "A picture's width in pixels, as raters got it."),
    Column("height", "integer", "Its height."),
    Column("start", "number", "Where in the original a voice's clip starts, in seconds."),
    Column("seconds", "number", "The clip's length."),
    Column("original_lufs", "number", "Its loudness before levelling."),
    Column("gain_db", "number", "What levelling added to that."),
)


def media_path(key: str, kind: str, stored: str) -> str:
    """Named by key, since an id may hold what a file name cannot."""
    return f"media/{kind}/{key}{PurePosixPath(stored).suffix}"


def instances(moment: Moment, with_media: bool) -> Table:
    """With the media it is a manifest, from which `likewise create` can make the study again."""
    columns = [
        Column("id", "text", "The researcher's own id."),
        Column("group", "text", "The one group that rates it. Empty if all do."),
        Column("key", "text", "What raters' browsers see in place of the id."),
        Column("person", "text", "Shared by the instances of one person, if given."),
    ]
    modalities = MODALITIES if with_media else ()
    columns += [Column(name, "text", f"The path of its {name} file in this export.") for name in modalities]
    return Table("instances", "The people or things judged.", columns, _instance_rows(moment, modalities))


def _instance_rows(moment: Moment, modalities: tuple[str, ...]) -> Iterator[Row]:
    stimuli = Stimulus.objects.filter(instance__study=moment.study, modality__in=modalities)
    files = {
        (pk, modality): file for pk, modality, file in stimuli.values_list("instance", "modality", "file")
    }
    listed = moment.study.instances.order_by("id").values_list("id", "name", "group__name", "key", "person")
    for pk, name, group, key, person in listed.iterator():
        paths = (
            media_path(key, kind, files[pk, kind]) if (pk, kind) in files else None for kind in modalities
        )
        yield name, group, key, person or None, *paths


def stimuli(moment: Moment) -> Table:
    columns = [
        INSTANCE,
        Column("modality", "text", "face, dressing or voice."),
        Column("sha256", "text", "Checksum of the file that raters got."),
        Column("original_sha256", "text", "Checksum of the file from which it was made."),
        *_DETAILS,
    ]
    stored = Stimulus.objects.filter(instance__study=moment.study).order_by("instance", "id")
    fields = ("instance__name", "modality", "sha256", "original_sha256", "details")
    rows = (
        (*cells, *(details.get(column.name) for column in _DETAILS))
        for *cells, details in stored.values_list(*fields).iterator()
    )
    return Table("stimuli", "One row for each picture and voice.", columns, rows)
