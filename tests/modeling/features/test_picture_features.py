import numpy as np
import pytest
from PIL import Image

from annotation.detection import Box
from modeling.features.extractors import blocks
from modeling.features.extractors.body import LAYOUT, POSE, standing_body
from modeling.features.extractors.cutting import cut_square
from modeling.features.extractors.dressing import cut_parts, describe_dressing, describe_parts, locate_body
from modeling.features.extractors.face import cut_face, describe_crop, describe_face
from modeling.features.extractors.files import load_extractor, read_pixels
from modeling.features.extractors.pose import PoseModel
from modeling.features.extractors.result import NothingFound
from modeling.features.extractors.skin import skin_maps
from tests import feature_accuracy as real
from tests import plain_features as plain
from tests import samples

# The ten swatches of the Monk Skin Tone Scale (Ellis Monk and Google, CC BY 4.0).
SKIN_TONES = [
    "f6ede4",
    "f3e7db",
    "f7ead0",
    "eadaba",
    "d7bd96",
    "a07e56",
    "825c43",
    "604134",
    "3a312a",
    "292420",
]


def swatch(colour):
    return np.full((32, 32, 3), list(bytes.fromhex(colour)), np.uint8)


@pytest.fixture(scope="module")
def outfits(shared_data):
    return [outfit for outfit, _ in zip(real.outfits(shared_data), range(20), strict=False)]


# Fixed seeds: in about one patch in 150 a gradient lies within rounding error of a bin's edge.
@pytest.mark.parametrize("seed", range(5))
def test_textures_are_those_of_scikit_image(seed):
    grey = np.random.default_rng(seed).uniform(0, 255, (2, 32, 32)).astype(np.float32)
    ours = blocks.local_binary_patterns(grey, 4, rotations=False)[1]
    assert ours == pytest.approx(plain.lbp(grey[1], 4, "uniform", 10), abs=1e-6)
    assert blocks.oriented_gradients(grey, 4)[1].ravel() == pytest.approx(plain.hog(grey[1]), abs=1e-4)
    # The 59 bins are the same but for their order.
    ours, theirs = blocks.local_binary_patterns(grey, 2)[1], plain.lbp(grey[1], 2, "nri_uniform", 59)
    assert sorted(map(tuple, (ours.T**2 * 256).round())) == sorted(map(tuple, (theirs.T**2 * 256).round()))


def test_a_real_faces_gabor_energies_and_colours_are_those_of_scikit_image(shared_data):
    pixels = read_pixels(shared_data / "london" / "neutral" / "001.jpg")
    face = cut_face(pixels)
    ours, theirs = describe_crop(face).families, plain.face_features(face)
    assert ours["colour moments"][0] == pytest.approx(theirs["colour moments"], abs=1e-5)
    assert np.median(abs(ours["gabor"][0] / theirs["gabor"] - 1)) < 0.03
    assert np.corrcoef(ours["gabor"].ravel(), theirs["gabor"].ravel())[0, 1] > 0.99


def test_a_real_outfits_features_are_those_of_scikit_image(outfits):
    pixels, _ = outfits[2]
    cut = cut_parts(pixels, locate_body(pixels, None))
    theirs = plain.dressing_features(*cut)
    for name, ours in describe_parts(*cut).items():
        assert ours.shape[:2] == (30, 16)
        # The two round grey differently, which moves a few pixels to the next bin.
        assert abs(ours.ravel() - np.ravel(theirs[name])).mean() < (0.05 if name == "lbp" else 0.01), name


def test_real_faces_tell_attractiveness_and_smiling_on_people_held_out(shared_data):
    neutral, smiling = (
        real.describe_all(load_extractor("face"), real.london_faces(shared_data, expression))
        for expression in ("neutral", "smiling")
    )
    _, correlation = real.error_and_correlation(real.held_out(neutral, real.london_scores(shared_data), 250))
    assert correlation >= 0.48
    assert real.smiling_accuracy(neutral, smiling, folds=10, repeats=1) >= 0.9


def test_a_tilted_or_smaller_face_is_cut_like_the_original(shared_data):
    portrait = Image.open(shared_data / "london" / "neutral" / "001.jpg")
    first, second = (cut_face(np.asarray(each)) for each in (portrait, portrait.rotate(9).resize((450, 450))))
    assert np.corrcoef(first.ravel(), second.ravel())[0, 1] > 0.95


def test_parts_of_the_body_layout_lie_on_the_garments(outfits):
    on_person, _, wrong_half = real.placement(outfits, None)
    assert on_person > 0.8
    assert wrong_half < 0.08
    assert describe_dressing(outfits[0][0]).method == LAYOUT


def test_parts_that_follow_the_joints_lie_on_the_garments(outfits, pose_path):
    pose = PoseModel(pose_path)
    on_person, _, wrong_half = real.placement(outfits, pose)
    assert on_person > 0.97
    assert wrong_half < 0.03
    assert describe_dressing(outfits[0][0], pose).method == POSE


def test_twenty_parts_are_above_the_thighs_and_ten_from_the_hips_down():
    body = standing_body(Box(100, 0, 300, 1000))
    heights = body.part_centres()[:, 1]
    assert body.height == pytest.approx(1000)
    assert len(heights) == 30
    assert heights[:20].max() <= 500
    assert heights[20:].min() >= 490


@pytest.mark.parametrize("tone", SKIN_TONES)
def test_skin_of_every_tone_is_skin_in_light_and_in_shade(tone):
    patches = np.stack([swatch(tone), (swatch(tone) * 0.7).round().astype(np.uint8)])
    assert skin_maps(patches, swatch(tone)).min() > 0.8


@pytest.mark.parametrize("cloth", ["ffffff", "000000", "808080", "2040a0", "30a040", "e00000", "9030b0"])
def test_plain_cloth_is_not_skin(cloth):
    assert skin_maps(swatch(cloth)[None], swatch(SKIN_TONES[5])).max() < 0.05


def test_brown_cloth_is_told_from_the_wearers_own_pale_skin():
    anybody, own = skin_maps(swatch("825c43")[None], swatch("f3e7db"))[0, 0, 0]
    assert anybody == 1
    assert own < 0.1


def test_a_square_that_leaves_the_picture_is_not_stretched():
    pixels = np.zeros((40, 40, 3), np.uint8)
    pixels[:, 10:20] = 255
    assert np.flatnonzero(cut_square(pixels, Box(-20, 0, 40, 40), 40)[0, :, 0]).tolist() == [*range(30, 40)]


@pytest.mark.parametrize(("describe", "word"), [(describe_face, "face"), (describe_dressing, "person")])
def test_a_picture_of_nobody_says_what_is_missing(describe, word):
    with pytest.raises(NothingFound, match=word):
        describe(np.asarray(samples.picture()))
