"""What the features tell about real faces, voices and outfits, on people held out."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from skimage.color import rgb2lab
from sklearn.metrics import roc_auc_score

from annotation.detection import Box
from likewise.settings import MODELS_DIR
from modeling.features import pose_file
from modeling.features.extractors.cutting import cut_square
from modeling.features.extractors.dressing import cut_parts, locate_body
from modeling.features.extractors.face import locate_face
from modeling.features.extractors.files import load_extractor, read_pixels
from modeling.features.extractors.pose import PoseModel
from modeling.features.extractors.skin import skin_maps
from modeling.features.extractors.voice.pitch import LOWEST
from tests import feature_accuracy as real
from tests.harness.london import shared_data_folder

PICTURE_ENCODERS = ("google/siglip-base-patch16-224", "facebook/dinov2-small")
SOUND_ENCODERS = ("openai/whisper-tiny",)


def heading(*columns):
    print("\n| " + " | ".join(columns) + " |\n" + "| --- " * len(columns) + "|")


def row(name, *figures):
    print(f"| {name} | " + " | ".join(f"{figure:.3f}" for figure in figures) + " |", flush=True)


def faces(data, scratch, names):
    heading("Face features", "Attractiveness, MAE", "r", "Smiling, accuracy in 2 folds", "In 10 folds")
    files = [
        real.as_raters_get(real.london_faces(data, kind), "face", scratch) for kind in ("neutral", "smiling")
    ]
    for name in names:
        neutral, smiling = (real.describe_all(load_extractor("face", name), paths) for paths in files)
        scored = real.error_and_correlation(real.held_out(neutral, real.london_scores(data), 250))
        row(name, *scored, *(real.smiling_accuracy(neutral, smiling, folds=folds) for folds in (2, 10)))


def voices(data, scratch, names):
    heading("Voice features", "Sex, accuracy in 2 folds", "In 10 folds")
    originals, sexes = real.speakers(data)
    clips = real.as_raters_get(originals, "voice", scratch)
    for name in names:
        features = real.describe_all(load_extractor("voice", name), clips)
        row(name, *(real.accuracy(real.held_out(features, sexes, 50, folds=folds)) for folds in (2, 10)))
    semitones = np.array([load_extractor("voice")(clip).families["pitch"][2] for clip in clips])
    crossed = ((LOWEST * 2 ** (semitones / 12) > 175) != (sexes > 0)).sum()
    print(f"\n{crossed} of {len(clips)} median pitches lie on the other sex's side of 175 Hz.")


def parts(data, pose):
    heading(
        "Parts from", "Centres on the person", "Area on the person", "Centres on the wrong half's garment"
    )
    row("pose model", *real.placement(real.outfits(data), pose))
    row("body layout", *real.placement(real.outfits(data), None))


def skin_in_outfits(data, pose):
    heading("Skin against garments", "Area under the ROC curve")
    values, is_skin = [], []
    for pixels, garments in real.outfits(data):
        _, head = cut_parts(pixels, locate_body(pixels, pose))
        worn = ~np.isin(garments[::4, ::4], ("null", "hair"))
        values.append(skin_maps(np.ascontiguousarray(pixels[None, ::4, ::4]), head)[0][worn])
        is_skin.append(garments[::4, ::4][worn] == "skin")
    for name, column in zip(("anybody's skin", "own skin"), np.concatenate(values).T, strict=True):
        row(name, roc_auc_score(np.concatenate(is_skin), column))


def skin_by_tone(data):
    heading("London cheeks, by lightness", "L*, mean", "Anybody's skin", "Own skin")
    found = []
    for path in real.london_faces(data, "neutral"):
        pixels = read_pixels(path)
        face = locate_face(pixels)
        spot = Box(face.left + 0.24 * face.width, face.top + 0.54 * face.height, *[0.1 * face.width] * 2)
        cheek = cut_square(pixels, spot, 16)
        likeness = skin_maps(cheek[None], cut_square(pixels, face, 32)).mean(axis=(0, 1, 2))
        found.append((rgb2lab(cheek)[..., 0].mean(), *likeness))
    found.sort()
    for name, share in (
        ("darkest 10", found[:10]),
        ("the other 82", found[10:-10]),
        ("lightest 10", found[-10:]),
    ):
        row(name, *np.mean(share, axis=0))


def pose_model_path(scratch):
    path = MODELS_DIR / pose_file.NAME
    if not path.exists():
        pose_file.fetch_pose_model(path := scratch / pose_file.NAME)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="three encoders too; needs likewise[encoders]")
    full, data = parser.parse_args().full, shared_data_folder()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        faces(data, scratch, ("paper", *PICTURE_ENCODERS * full))
        voices(data, scratch, ("paper", *SOUND_ENCODERS * full))
        pose = PoseModel(pose_model_path(scratch))
    parts(data, pose)
    skin_in_outfits(data, pose)
    skin_by_tone(data)


if __name__ == "__main__":
    main()
