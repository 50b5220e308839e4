"""The slow work behind an export's extras, done before its snapshot and without a worker.

This module loads OpenCV and scikit-learn, so only an export with such extras imports it.
"""

from collections.abc import Collection

from annotation.jobs.kinds import Progress
from annotation.models import Study
from exports.averages.making import average_study
from modeling.features.choice import chosen_features
from modeling.features.extracting import extract_missing
from modeling.refreshing import refresh_evaluation, refresh_models
from scoring.rescoring import rescore_study


def prepare(study: Study, extras: Collection[str], progress: Progress) -> None:
    rescore_study(study)
    if "features" in extras:
        extract_missing(study, chosen_features(study), progress)
    if "report" in extras:
        average_study(study, progress)
        refresh_evaluation(study, progress)
    elif "predictions" in extras:
        refresh_models(study, progress)
