import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from django.core.files.storage import default_storage

from annotation import erasing, studies
from annotation.errors import Refusal
from annotation.intake.adding import add_instances
from annotation.intake.creating import create_from_file
from annotation.intake.study_file import write_study_file
from annotation.jobs.inline import run_pending
from annotation.jobs.kinds import Stale, no_progress
from annotation.models import Stimulus
from likewise.demo.media import write_media
from likewise.demo.people import invent_people
from modeling.features import extracting
from modeling.features.choice import FeatureSet, chosen_features
from modeling.features.extractors import names
from modeling.features.matrices import file_features, resolve_features, study_features
from modeling.features.models import Vector
from modeling.features.status import feature_status, ready_revisions
from tests import factories, samples
from tests.feature_factories import give_features

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def cast(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cast")
    write_media(invent_people(2), folder)
    return folder


@pytest.fixture
def study(cast):
    study = factories.make_study(0)
    add_instances(study, cast)
    return study


@pytest.fixture
def described(monkeypatch):
    """The files that extractors are given from now on."""
    paths, describe = [], extracting._describe
    monkeypatch.setattr(extracting, "_describe", lambda how, path: paths.append(path) or describe(how, path))
    return paths


def test_the_job_describes_the_files_that_raters_get(study, described):
    assert feature_status(study).pending
    assert ready_revisions() == {}
    assert run_pending("features") == 1
    assert set(described) == {
        Path(default_storage.path(stimulus.file)) for stimulus in Stimulus.objects.all()
    }
    assert not feature_status(study).pending
    assert study.pk in ready_revisions()
    matrices = study_features(study)
    assert len(described) == 6
    shapes = {modality: (*matrix.values.shape, matrix.components) for modality, matrix in matrices.items()}
    assert shapes == {"face": (2, 6432, 250), "dressing": (2, 18720, 300), "voice": (2, 153, 50)}
    assert matrices["face"].families == {"lbp": 3776, "gabor": 2560, "colour moments": 96}


def test_a_new_file_gets_the_features_that_it_would_have_in_the_study(study, cast):
    first = study.instances.order_by("pk").first()
    for modality, matrix in study_features(study).items():
        [path] = (cast / modality).glob(f"{first.name}.*")
        assert matrix.instance_ids[0] == first.pk
        assert file_features(study, path, modality, matrix.extractor) == pytest.approx(
            matrix.values[0], rel=1e-4
        )


def test_a_new_file_is_refused_by_name_or_for_an_outdated_model(tmp_path):
    study = factories.make_study(0)
    samples.picture().save(path := tmp_path / "wall.png")
    with pytest.raises(Refusal, match=r"wall\.png: No frontal face"):
        file_features(study, path, "face", "paper v1")
    with pytest.raises(Refusal, match="have changed"):
        file_features(study, path, "dressing", "paper v1+pose")


def test_files_of_nobody_are_named_and_stop_nothing_else(study, tmp_path):
    samples.write_media(tmp_path, ["wall"], ("face", "dressing"))
    (tmp_path / "voice").mkdir()
    soundfile.write(tmp_path / "voice" / "wall.wav", np.random.default_rng(0).normal(0, 0.1, 16_000), 16_000)
    add_instances(study, tmp_path)
    run_pending("features")
    status = feature_status(study)
    assert [(file.name, file.source_name, file.problem) for file in status.left_out] == [
        ("wall", "dressing/wall.jpg", "No standing person was found."),
        ("wall", "face/wall.jpg", "No frontal face was found."),
        ("wall", "voice/wall.wav", "No voiced speech was found."),
    ]
    assert {(each.done, each.total, each.usable) for each in status.modalities} == {(3, 3, 2)}
    assert {len(matrix.values) for matrix in study_features(study).values()} == {2}


def test_a_lost_file_is_named_and_described_once_it_is_back(study):
    path = Path(default_storage.path(Stimulus.objects.filter(modality="face").first().file))
    aside = path.rename(path.with_suffix(".aside"))
    assert len(study_features(study)["face"].values) == 1
    assert "missing" in feature_status(study).left_out[0].problem
    aside.rename(path)
    assert len(study_features(study)["face"].values) == 2


def test_the_same_content_is_described_once_and_erased_with_each_owner(study, cast, described):
    first = study_features(study)
    other = factories.make_study(0)
    add_instances(other, cast)
    assert np.array_equal(study_features(other)["face"].values, first["face"].values)
    assert len(described) == 6
    erasing.erase_instance(study.instances.first())
    assert Vector.objects.count() == 9
    erasing.erase_study(study)
    assert set(Vector.objects.values_list("stimulus__instance__study", flat=True)) == {other.pk}
    assert Vector.objects.count() == 6


def test_an_instance_erased_during_extraction_leaves_no_vector(study, monkeypatch):
    store, doomed = extracting._store, [study.instances.first()]

    def erase_then_store(*arguments):
        if doomed:
            erasing.erase_instance(doomed.pop())
        store(*arguments)

    monkeypatch.setattr(extracting, "_store", erase_then_store)
    run_pending("features")
    assert Vector.objects.count() == 3
    assert study.pk in ready_revisions()


def test_a_new_extractor_version_or_remade_media_replace_only_their_own_vectors(
    study, described, monkeypatch
):
    run_pending("features")
    revision = ready_revisions()[study.pk]
    monkeypatch.setitem(names.PAPER_VERSIONS, "face", 99)
    assert ready_revisions() == {}
    run_pending("features")
    assert [path.suffix for path in described[6:]] == [".jpg"] * 2
    assert ready_revisions()[study.pk] != revision
    studies.update_study(study, voice_seconds=1)
    assert ready_revisions() == {}
    run_pending("media", "features")
    assert [path.suffix for path in described[8:]] == [".mp3"] * 2
    assert Vector.objects.count() == 6


def test_fetching_the_pose_model_moves_the_parts_to_the_joints(study, settings, pose_path):
    run_pending("features")
    assert feature_status(study).modalities[1].methods == {"body layout": 2}
    shutil.copytree(pose_path.parent, settings.MODELS_DIR)
    run_pending("features")
    assert feature_status(study).modalities[1].methods == {"pose model": 2}


def test_a_long_job_shows_progress_and_makes_way_for_others(study, monkeypatch):
    monkeypatch.setattr(extracting, "TURN_SECONDS", -1)
    seen = []
    for _ in range(2):
        extracting.run_job(Stale(study.pk), lambda *progress: seen.append(progress))
    assert seen == [(0, 6, "Extracting face features"), (2, 6, "Extracting dressing features")]
    assert ready_revisions() == {}
    run_pending("features")
    assert study.pk in ready_revisions()


def test_a_group_gets_its_own_and_the_ungrouped_instances():
    study = factories.make_study(2, groups=("east", "west"))
    shared = list(study.instances.all())
    east, west = (factories.add_instances(study, 2, group=name) for name in ("east", "west"))
    give_features(study, "face", {each.pk: [each.pk, 1] for each in shared + east + west})
    matrix = study_features(study, group=study.groups.get(name="west"))["face"]
    assert matrix.instance_ids.tolist() == matrix.values[:, 0].tolist() == [each.pk for each in shared + west]
    assert study_features(study, instance_ids=[east[1].pk])["face"].instance_ids.tolist() == [east[1].pk]


def test_the_study_file_chooses_the_features(cast, tmp_path):
    def create(features):
        text = f'slug = "s"\ninstances = "{cast}"\nadults_with_rights = true\nfeatures = {features}\n'
        (tmp_path / "study.toml").write_text(text)
        return create_from_file(tmp_path / "study.toml", no_progress)[0]

    for bad, cause in (
        ('"paper"', "table"),
        ('{ faces = "x" }', "Did you mean"),
        ("{ face = 3 }", "model id"),
    ):
        with pytest.raises(Refusal, match=cause):
            create(bad)
    study = create('{ face = "maker/model", voice = "./ears" }')
    assert chosen_features(study) == FeatureSet("maker/model", "paper", str(tmp_path / "ears"))
    assert 'face = "maker/model"' in write_study_file(study)


def test_features_can_be_named_for_each_modality():
    chosen = FeatureSet(face="a/b", voice="c/d@v2")
    assert resolve_features(str(chosen)) == resolve_features(" voice = c/d@v2, face=a/b") == chosen
    assert resolve_features("paper") == FeatureSet()
    for bad in ("", "face=", "nose=a/b", "face=a=b"):
        with pytest.raises(Refusal):
            resolve_features(bad)
