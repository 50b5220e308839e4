import io
from datetime import timedelta

import numpy as np
import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotation import erasing, joining
from annotation.jobs.inline import run_pending
from annotation.jobs.models import Job
from annotation.labelling import planning, schema
from annotation.labelling.simulation import Annotators, simulate_annotators
from modeling import evaluating, jobs, loading, refreshing, training
from modeling.features.choice import FeatureSet
from modeling.models import Evaluation, ModelArrays, ModelVersion, Training
from modeling.results import group_models, held_out_errors, held_out_scores, stored_evaluation
from tests.factories import add_instances, make_rater, rank
from tests.modeling.studies import give_labels, give_scores, study_with_features
from tests.staff import make_staff, signed_in

pytestmark = pytest.mark.django_db


def faces(n=24, **settings):
    return study_with_features(n, {"face": 4}, **settings)


def trained(study):
    run_pending("models")
    return group_models(study)


def states():
    return list(ModelVersion.objects.order_by("pk").values_list("group__name", "state"))


def test_a_version_records_its_inputs_settings_and_errors_and_holds_only_arrays():
    study = study_with_features()
    give_scores(study, study.truth.scores)
    [model] = trained(study)
    version = model.version
    assert (version.number, model.pending, model.missing) == (1, False, "")
    assert version.inputs["scores"] == {"F": 24, "V": 24, "FV": 24} and set(version.inputs["extractors"]) == {
        "face",
        "voice",
    }
    assert version.settings["components"] == {"face": 8, "voice": 4} and version.diagnostics["converged"]
    assert list(held_out_errors(version)) == ["F", "V", "FV"]
    with np.load(io.BytesIO(version.arrays.network), allow_pickle=False) as arrays:
        assert arrays["face.to_attributes"].shape == (8, 2)
    row_of = {pk: int(name) for pk, name in study.instances.values_list("pk", "name")}
    truth = study.truth.scores["F"].clip(1, 10)
    errors = [
        abs(row.predicted - truth[row_of[row.instance_id]])
        for row in held_out_scores(study)
        if row.task == "F"
    ]
    assert np.mean(errors) == pytest.approx(held_out_errors(version)["F"].mae)
    assert run_pending("models") == 0


def test_rankings_make_only_their_own_groups_model_stale_and_labels_make_all():
    study = faces(groups=("a", "b"))
    for group in "aab":
        rank(make_rater(study, group))
    give_labels(study, "hat", "face", [])
    trained(study)
    rank(make_rater(study, "b"))
    assert [model.pending for model in group_models(study)] == [False, True]
    trained(study)
    give_labels(study, "smile", "face", study.truth.attributes["face"][:, 0])
    assert [model.pending for model in group_models(study)] == [True, True]
    assert [each["name"] for each in trained(study)[0].version.inputs["attributes"]] == ["smile"]
    assert ModelArrays.objects.count() == ModelVersion.objects.filter(state="current").count()


def test_the_models_page_lists_versions_in_a_constant_number_of_queries():
    study = faces()
    give_scores(study, study.truth.scores)
    client, counts = signed_in(make_staff(study)), []
    for name in ("hat", "scarf", "smile"):
        give_labels(study, name, "face", np.arange(24) % 2)
        trained(study)
        with CaptureQueriesContext(connection) as queries:
            page = client.get(f"/console/studies/{study.slug}/models/").text
        counts.append(len(queries))
    assert counts[1] == counts[2]
    assert "Version 3" in page and page.count("Replaced") == 2


def test_new_instances_make_it_stale_but_training_waits_for_their_features():
    study = faces()
    give_scores(study, study.truth.scores)
    trained(study)
    add_instances(study, 2)
    assert group_models(study)[0].pending and run_pending("models") == 0


def test_too_little_data_is_explained_and_is_no_failure():
    study = study_with_features()
    assert "none yet" in trained(study)[0].missing
    give_scores(study, {"F": study.truth.scores["F"], "V": study.truth.scores["V"][:9]})
    [model] = trained(study)
    assert "10 different people. Voice has 9; Face and voice has 0." in model.missing
    assert model.version.inputs["scores"] == {"F": 24}
    assert not Job.objects.filter(state="failed").exists()


def test_instances_of_one_person_count_once():
    study = faces()
    study.instances.exclude(name__in="01234").update(person="the same")
    give_scores(study, study.truth.scores)
    [model] = trained(study)
    assert model.version is None and "Face has 6" in model.missing


def test_a_large_group_is_learned_from_a_sample_with_the_scored_first(monkeypatch):
    monkeypatch.setattr(loading, "MOST_INSTANCES", 14)
    study = faces()
    give_scores(study, {"F": study.truth.scores["F"][:12]})
    dataset = loading.load_group(study.groups.get()).dataset
    assert (len(dataset.people), dataset.scored("F").sum()) == (14, 12)


def test_erasing_an_instance_retires_the_model_and_the_next_is_trained_without_it():
    study = faces()
    give_scores(study, study.truth.scores)
    trained(study)
    Evaluation.objects.create(study=study)
    erasing.erase_instance(study.instances.first())
    assert (
        states() == [("all", "retired")]
        and not ModelArrays.objects.exists()
        and not Evaluation.objects.exists()
    )
    run_pending("features")
    assert trained(study)[0].version.inputs["instances"] == 23


def test_erasing_a_rater_retires_just_the_models_that_learned_from_them():
    study = faces(10, groups=("a", "b"), trial=True)
    raters = [make_rater(study, group) for group in "ab"]
    for rater in raters:
        rank(rater)
    schema.save_attribute(
        study, {"name": "hat", "modality": "face", "question": "?", "values": ["no", "yes"]}
    )
    [annotator] = simulate_annotators(planning.create_job(study), lambda *_: "no", Annotators(1), labels=1)
    trained(study)
    idle = make_rater(study, "b")
    joining.finish(idle)
    erasing.erase_rater(idle)
    erasing.erase_rater(raters[0])
    assert sorted(states()) == [("a", "retired"), ("b", "current")]
    erasing.erase_rater(annotator)
    assert sorted(states()) == [("a", "retired"), ("b", "retired")]


def test_a_model_is_dropped_if_a_rater_withdraws_while_it_trains(monkeypatch):
    study = faces(10)
    rank(rater := make_rater(study))
    fit_model = training.fit_model
    monkeypatch.setattr(training, "fit_model", lambda *given: erasing.erase_rater(rater) or fit_model(*given))
    training.retrain(study.groups.get())
    assert states() == []


def test_a_command_gets_its_own_evaluation_even_if_a_worker_starts_a_newer_one(monkeypatch):
    study = faces(10)
    monkeypatch.setattr(evaluating, "REPEATS", 1)
    rank(make_rater(study))
    before = refreshing.refresh_evaluation(study)
    rank(make_rater(study), key=lambda instance: int(instance.name) % 3)

    def discard_what_is_under_way(*_):
        Evaluation.objects.filter(finished_at=None).delete()

    result, _ = refreshing.evaluation(study, FeatureSet(), discard_what_is_under_way)
    assert stored_evaluation(study).within_groups == before.within_groups != result.within_groups


def test_evaluation_goes_in_slices_and_is_repeated_only_after_a_pause(monkeypatch):
    study = faces(10)
    rank(make_rater(study))
    monkeypatch.setattr(evaluating, "SLICE_SECONDS", 0)
    monkeypatch.setattr(evaluating, "REPEATS", 2)
    assert run_pending("evaluation") == 0
    trained(study)
    assert run_pending("evaluation") == 4
    sliced = stored_evaluation(study)
    assert sliced.procedure == "two-fold cross-validation repeated 2 times"
    assert (
        sliced.within_groups
        == evaluating.evaluate_unstored(loading.load_study(study), lambda *_: None).within_groups
    )
    rank(make_rater(study))
    trained(study)
    assert stored_evaluation(study).pending and not list(jobs.EVALUATION.stale())
    Training.objects.update(finished_at=F("finished_at") - jobs.QUIET - timedelta(seconds=1))
    assert len(list(jobs.EVALUATION.stale())) == 1
