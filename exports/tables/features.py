"""Features, too wide for a table, as a NumPy matrix for each modality; and the tables that index them."""

from collections.abc import Iterator
from pathlib import Path

from django.db.models import QuerySet
from numpy.lib.format import write_array_header_1_0

from exports.columns import INSTANCE, Column, Row, Table
from exports.moment import Moment
from modeling.features.choice import chosen_features, extractor_keys
from modeling.features.models import Vector
from modeling.features.status import current_vectors

_MODALITY = Column("modality", "text", "face, dressing or voice. Its matrix is features/MODALITY.npy.")


def _vectors(moment: Moment) -> Iterator[tuple[str, QuerySet[Vector]]]:
    for modality, key in extractor_keys(chosen_features(moment.study)).items():
        yield modality, current_vectors(moment.study, {modality: key}).order_by("stimulus__instance")


def features(moment: Moment) -> Table:
    columns = [
        INSTANCE,
        _MODALITY,
        Column("row", "integer", "Its row in the matrix, from 0. Empty if the file could not be described."),
        Column("problem", "text", "Why it could not."),
    ]
    return Table("features", "Which row of each feature matrix is whose.", columns, _feature_rows(moment))


def _feature_rows(moment: Moment) -> Iterator[Row]:
    for modality, vectors in _vectors(moment):
        row = 0
        for instance, problem in vectors.values_list("stimulus__instance", "problem"):
            yield moment.names[instance], modality, None if problem else row, problem or None
            row += not problem


def families(moment: Moment) -> Table:
    columns = [
        _MODALITY,
        Column("extractor", "text", "What computed the features, and its version."),
        Column("family", "text", "One kind of feature."),
        Column("first_column", "integer", "Where it starts in the matrix, from 0."),
        Column("columns", "integer", "How many columns it has."),
    ]
    return Table(
        "feature_families", "What each matrix's columns hold, before PCA.", columns, _families(moment)
    )


def _families(moment: Moment) -> Iterator[Row]:
    for modality, vectors in _vectors(moment):
        for extractor, widths in vectors.filter(problem="").values_list("extractor", "families")[:1]:
            first = 0
            for family, width in widths:
                yield modality, extractor, family, first, width
                first += width


def write_matrices(folder: Path, moment: Moment) -> None:
    """A vector at a time, so that no matrix is ever in memory."""
    for modality, vectors in _vectors(moment):
        ids = list(vectors.filter(problem="").values_list("pk", flat=True))
        if not ids:
            continue
        (folder / "features").mkdir(exist_ok=True)
        with (folder / "features" / f"{modality}.npy").open("wb") as stream:
            for row, pk in enumerate(ids):
                values = Vector.objects.values_list("values", flat=True).get(pk=pk)
                if not row:
                    shape = (len(ids), len(values) // 4)
                    write_array_header_1_0(stream, {"descr": "<f4", "fortran_order": False, "shape": shape})
                stream.write(values)
