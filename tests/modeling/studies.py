"""Stored studies whose features, scores and labels come from `synthetic`, with no media."""

import tempfile
from pathlib import Path

import numpy as np

from annotation.labelling import review, schema
from scoring.importing import import_scores
from tests.factories import make_study
from tests.feature_factories import give_features
from tests.modeling.synthetic import simulate

WIDTHS = {"face": 8, "voice": 4}


def study_with_features(n=24, widths=WIDTHS, **settings):
    """Instance "7" is row 7 of `study.truth`."""
    study = make_study(n, tuple(widths), **settings)
    study.truth = simulate(n, 0, widths)
    ids = list(study.instances.order_by("pk").values_list("pk", flat=True))
    for modality, values in study.truth.features.items():
        give_features(study, modality, dict(zip(ids, values, strict=True)))
    return study


def give_scores(study, scores, group=""):
    rows = [
        f"{row},{task},{score}" for task, own in scores.items() for row, score in enumerate(own.clip(1, 10))
    ]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scores.csv")
        file.write_text("\n".join(["id,task,score", *rows]))
        import_scores(study, file, group)


def give_labels(study, name, modality, answers):
    """NaN leaves an instance unlabelled."""
    attribute = schema.save_attribute(
        study, {"name": name, "modality": modality, "question": "?", "values": ["no", "yes"]}
    )
    review.set_gold(
        attribute,
        {str(row): "yes" if answer else "no" for row, answer in enumerate(answers) if not np.isnan(answer)},
    )
