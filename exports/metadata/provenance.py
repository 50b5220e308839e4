"""The versions and settings from which an export's numbers came."""

import platform
from collections.abc import Collection
from importlib.metadata import version
from typing import Any

from annotation.studies import SETTINGS
from exports.moment import Moment
from exports.spreadsheet import as_time
from scoring.estimators.scores import METHODS

PROVENANCE = "provenance.json"
_PACKAGES = ("likewise", "django", "numpy", "scipy", "pillow", "librosa", "scikit-learn")
_MODEL_FIELDS = ("number", "revision", "inputs", "settings", "diagnostics")


def provenance(moment: Moment, extras: Collection[str]) -> dict[str, Any]:
    study = moment.study
    return {
        "study": study.slug,
        "taken_at": as_time(moment.taken_at),
        "status": study.status,
        "extras": sorted(extras),
        "versions": {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}},
        "settings": {name: getattr(study, name) for name in SETTINGS},
        "tasks": [
            {
                "group": result.pool.group.name,
                "task": result.pool.task,
                "revision": result.revision,
                "scores": result.settings | result.diagnostics,
                **_estimators(moment, result.pool.pk),
            }
            for result in moment.scored
        ],
        "dawid_skene": {each.name: quality.diagnostics for each, quality in moment.attributes if quality},
        "models": _models(moment) if {"predictions", "report"} & set(extras) else [],
    }


def _models(moment: Moment) -> list[dict[str, Any]]:
    return [
        {"group": model.group.name, "pending": model.pending, "missing": model.missing}
        | ({name: getattr(model.version, name) for name in _MODEL_FIELDS} if model.version else {})
        for model in moment.models
    ]


def _estimators(moment: Moment, pool_id: int) -> dict[str, Any]:
    found = moment.certainty[pool_id]
    if not len(found.table):
        return {}
    estimators = [found.settings[method] | found.diagnostics[method] for method in METHODS]
    return {"resamples": found.diagnostics["resamples"], "estimators": estimators}
