"""Training a group's model, and storing it as the next version."""

import io
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db.models import Max

from annotation.jobs.kinds import Progress, Stale, no_progress
from annotation.locking import locked
from annotation.models import Group
from modeling.fitting import Fit, fit_model
from modeling.loading import Loaded, load_group
from modeling.models import ModelArrays, ModelVersion, Training
from modeling.revisions import input_revisions

VERSIONS_KEPT = 200


def run_job(stale: Stale, progress: Progress) -> None:
    if group := Group.objects.filter(pk=stale.subject).select_related("study").first():
        retrain(group, progress)


def retrain(group: Group, progress: Progress = no_progress) -> None:
    """Does nothing if the model is current, or while the study's features are being extracted."""
    # Read before the data, so that answers which arrive meanwhile leave the new model stale.
    revisions = input_revisions(group.study_id).get(group.study_id)
    if revisions is None:
        return
    revision = revisions.groups[group.pk]
    with locked(group.study):
        training, _ = Training.objects.get_or_create(group=group)
    if training.revision == revision:
        return
    loaded = load_group(group, progress=progress)
    fit = fit_model(group.name, loaded.dataset) if loaded.dataset.scores else None
    with locked(group.study):
        if not Training.objects.filter(pk=training.pk).exclude(revision=revision).exists():
            return
        training.revision, training.missing = revision, loaded.missing
        training.save()
        ModelArrays.objects.filter(version__group=group).delete()
        group.model_versions.filter(state=ModelVersion.State.CURRENT).update(
            state=ModelVersion.State.REPLACED
        )
        if fit is not None:
            _store(group, revision, loaded, fit)


def _store(group: Group, revision: str, loaded: Loaded, fit: Fit) -> None:
    number = (group.model_versions.aggregate(last=Max("number"))["last"] or 0) + 1
    objectives = fit.model.objectives_
    version = group.model_versions.create(
        number=number,
        revision=revision,
        inputs=_describe(loaded),
        settings={
            "solver": fit.model.solver,
            **asdict(fit.model.penalties_),
            "components": {name: len(layer.mean) for name, layer in fit.model.network_.layers.items()},
        },
        diagnostics={
            "objective": objectives[-1],
            "iterations": len(objectives),
            "converged": fit.model.converged_,
        },
        held_out=asdict(fit.held_out),
        importance=fit.importance,
    )
    columns = {"instance": loaded.dataset.instance_ids, **fit.held_out_scores}
    table, layout = io.BytesIO(), [(name, values.dtype) for name, values in columns.items()]
    np.save(table, np.rec.fromarrays(list(columns.values()), layout), allow_pickle=False)
    ModelArrays.objects.create(
        version=version, network=fit.network.to_bytes(), held_out_scores=table.getvalue()
    )
    group.model_versions.filter(number__lte=number - VERSIONS_KEPT).delete()


def _describe(loaded: Loaded) -> dict[str, Any]:
    """Lists where order matters, since PostgreSQL sorts the keys of a JSON object."""
    dataset = loaded.dataset
    scored = {task: dataset.scored(task) for task in dataset.scores}
    return {
        "extractors": loaded.extractors,
        "instances": int(np.any(list(scored.values()), axis=0).sum()),
        "scores": {task: int(rows.sum()) for task, rows in scored.items()},
        "attributes": [asdict(attribute) for attribute in dataset.attributes],
        "labels": sum(int(dataset.labelled(attribute).sum()) for attribute in dataset.attributes),
    }
