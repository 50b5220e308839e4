"""Two small pretrained models from the hub, and tiny untrained ones of other architectures."""

from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from annotation.errors import Refusal
from annotation.intake.adding import add_instances
from annotation.jobs.inline import run_pending
from annotation.jobs.status import unfinished_jobs
from annotation.media.sounds import RATE
from likewise.demo.media import write_media
from likewise.demo.people import invent_people
from modeling.features.choice import FeatureSet, choose_features
from modeling.features.extractors import encoders
from modeling.features.extractors.encoders import Encoder
from modeling.features.extractors.files import load_extractor
from modeling.features.matrices import resolve_features, study_features
from modeling.features.status import feature_status
from modeling.reduction import fit_reduction
from modeling.ridge import fit_ridge
from tests import factories, samples
from tests import feature_accuracy as real
from tests.services import missing

TINY = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
SEEING = {**TINY, "image_size": 32, "patch_size": 16}
SIZE = {"height": 32, "width": 32}


@pytest.fixture(scope="module")
def hf():
    if not (find_spec("transformers") and find_spec("torch")):
        missing("likewise[encoders] is not installed.")
    return import_module("transformers")


@pytest.fixture(scope="module")
def models(hf, tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoders")
    hf.set_seed(0)
    halves = {
        f"{half}_{size}": 1 for half in ("encoder", "decoder") for size in ("layers", "attention_heads")
    }
    for name, parts in {
        "siglip": (
            hf.SiglipModel(hf.SiglipConfig(text_config=TINY, vision_config=SEEING)),
            hf.SiglipImageProcessor(size=SIZE),
        ),
        "vit": (hf.ViTForImageClassification(hf.ViTConfig(**SEEING)), hf.ViTImageProcessor(size=SIZE)),
        "whisper": (hf.WhisperModel(hf.WhisperConfig(d_model=6, **halves)), hf.WhisperFeatureExtractor()),
        "bert": (hf.BertConfig(),),
    }.items():
        for part in parts:
            part.save_pretrained(folder / name)
    return {path.name: str(path) for path in folder.iterdir()}


def pretrained(modality, model_id):
    try:
        return load_extractor(modality, model_id)
    except Refusal as refusal:
        missing(str(refusal))


def test_a_pretrained_picture_encoder_knows_each_real_face_again_when_it_smiles(hf, shared_data):
    encode = pretrained("face", "facebook/dinov2-small")
    neutral, smiling = (
        real.describe_all(encode, real.london_faces(shared_data, kind)[:8]) for kind in ("neutral", "smiling")
    )
    assert neutral.shape == (8, 384)
    assert cdist(smiling, neutral).argmin(axis=1).tolist() == [*range(8)]


def test_a_pretrained_sound_encoder_tells_real_speakers_sex(hf, shared_data):
    clips, sexes = real.speakers(shared_data)
    chosen = np.concatenate([np.flatnonzero(sexes == sex)[:8] for sex in (-1, 1)])
    features = real.describe_all(pretrained("voice", "openai/whisper-tiny"), [clips[row] for row in chosen])
    # Each fold holds out a man and a woman, so that the rest stay balanced.
    hits = []
    for held in np.arange(16) % 8 == np.arange(8)[:, None]:
        reduction = fit_reduction(features[~held], 50)
        ridge = fit_ridge(reduction.reduced, sexes[chosen][~held])
        hits += [*(np.sign(ridge.predict(reduction.transform(features[held]))) == sexes[chosen][held])]
    assert np.mean(hits) > 0.8


def test_a_model_id_serves_the_modalities_that_it_can(models):
    assert resolve_features(models["siglip"]) == FeatureSet(models["siglip"], models["siglip"], "paper")
    assert resolve_features(models["whisper"]) == FeatureSet(voice=models["whisper"])
    with pytest.raises(Refusal, match="neither pictures nor sound"):
        resolve_features(models["bert"])


@pytest.mark.django_db
def test_encoders_take_the_place_of_the_papers_features(models, tmp_path):
    write_media(invent_people(2), tmp_path)
    samples.write_media(tmp_path, ["wall"])
    study = factories.make_study(0)
    add_instances(study, tmp_path)
    choose_features(study, FeatureSet(models["siglip"], models["vit"], models["whisper"]))
    run_pending("features")
    assert [file.source_name for file in feature_status(study).left_out] == ["face/wall.jpg"]
    matrices = study_features(study)
    assert [matrix.values.shape for matrix in matrices.values()] == [(2, 8), (2, 8), (2, 12)]
    assert all(np.ptp(matrix.values, axis=0).max() > 0 for matrix in matrices.values())
    assert study_features(study, FeatureSet())["face"].values.shape == (2, 6432)
    assert not feature_status(study).pending


def test_a_classifier_gives_the_same_features_each_time_it_is_loaded(models):
    first, second = (
        Encoder(models["vit"], "picture").describe_picture(np.asarray(samples.picture())) for _ in "12"
    )
    assert np.array_equal(first.vector, second.vector)


def test_whispers_padding_is_left_out(models):
    encoder = Encoder(models["whisper"], "sound")
    clip = samples.voice(rate=RATE).astype(np.float32)
    alone, padded = (
        encoder.describe_sound(samples).vector for samples in (clip, np.pad(clip, (0, 29 * RATE)))
    )
    assert not np.allclose(alone, padded, atol=0.01)


@pytest.mark.django_db
def test_the_wrong_model_fails_the_job_with_the_cause(models, tmp_path):
    study = factories.make_study(2)
    for name, cause in (
        (models["whisper"], "does not encode pictures"),
        (str(tmp_path), "could not be loaded"),
    ):
        choose_features(study, FeatureSet(face=name))
        run_pending("features")
        assert cause in unfinished_jobs(study.pk).get(kind="features").error


def test_without_the_extra_the_refusal_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    with pytest.raises(Refusal, match=r"likewise\[encoders\]"):
        resolve_features("google/siglip-base-patch16-224")
