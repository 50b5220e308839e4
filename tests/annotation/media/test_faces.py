import numpy as np
from PIL import Image

from annotation.detection import main_face
from annotation.media.preparing import Treatment, prepare
from tests.samples import picture, pixels

BOTH = Treatment(crop_faces=True, mask_faces=True)


def test_a_small_face_in_a_large_photo_is_cropped_at_its_own_resolution(shared_data, tmp_path):
    photo = Image.new("RGB", (2400, 1800), "lightgrey")
    photo.paste(Image.open(shared_data / "london/neutral/001.jpg"), (1600, 200))
    photo.save(tmp_path / "wide.jpg")
    prepared = prepare(tmp_path / "wide.jpg", "face", BOTH)
    cropped = pixels(prepared.data).astype(np.uint8)
    face = main_face(cropped)
    assert face.width > 250
    assert face.width > 0.55 * cropped.shape[1]
    assert abs(face.centre[0] / cropped.shape[1] - 0.5) < 0.05
    assert (prepared.notes, prepared.masked) == ([], b"")


def test_the_mask_hides_the_face_and_leaves_the_clothes(shared_data):
    skin = 41  # in garments.csv
    for photo in sorted(shared_data.glob("outfits/photos/*"))[1:6]:
        prepared = prepare(photo, "dressing", BOTH)
        parts = np.asarray(Image.open(shared_data / f"outfits/masks/{photo.stem}.png"))
        grey = np.abs(pixels(prepared.masked) - 128).max(axis=2) < 8
        rows = np.flatnonzero(parts.any(axis=1))
        chin = rows[0] + (rows[-1] - rows[0]) // 8
        assert grey[:chin][parts[:chin] == skin].mean() > 0.9
        assert np.abs(pixels(prepared.masked) - pixels(prepared.data))[2 * chin :].mean() < 0.5
        assert prepared.data == prepare(photo, "dressing", Treatment()).data


def test_a_picture_without_a_face_is_accepted_with_a_note(tmp_path):
    picture().save(tmp_path / "a.jpg")
    face, outfit = (prepare(tmp_path / "a.jpg", modality, BOTH) for modality in ("face", "dressing"))
    assert pixels(face.data).shape == (128, 96, 3)
    assert "not cropped" in face.notes[0]
    assert "check that the mask covers it" in outfit.notes[0]
