from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from annotation.detection import Box, find_eyes, find_faces, find_people, main_face, main_person
from tests import samples


@pytest.fixture(scope="module")
def portrait(shared_data):
    return Image.open(shared_data / "london" / "neutral" / "001.jpg")


def test_a_face_is_found_where_it_was_put_and_the_larger_one_is_the_main_one(portrait):
    alone = main_face(np.asarray(portrait))
    scene = Image.new("RGB", (900, 500), "grey")
    scene.paste(portrait.resize((200, 200)), (20, 250))
    scene.paste(portrait.resize((450, 450)), (400, 30))
    pixels = np.asarray(scene)
    expected = np.array(alone.centre) * [[0.75], [1 / 3]] + [[400, 30], [20, 250]]
    faces = sorted(find_faces(pixels), key=lambda face: -face.width)
    assert np.array([face.centre for face in faces]) == pytest.approx(expected, abs=8)
    assert main_face(pixels).centre == pytest.approx(expected[0], abs=8)


def test_eyes_follow_a_tilted_head(portrait):
    def angle(picture):
        pixels = np.asarray(picture)
        (x0, y0), (x1, y1) = find_eyes(pixels, main_face(pixels))
        return np.degrees(np.arctan2(y0 - y1, x1 - x0))

    assert angle(portrait.rotate(8)) - angle(portrait) == pytest.approx(8, abs=2.5)


def test_a_persons_box_runs_from_head_to_foot(shared_data):
    errors = []
    for photo in sorted((shared_data / "outfits" / "photos").iterdir())[:20]:
        person = main_person(np.asarray(Image.open(photo)))
        rows, columns = np.nonzero(Image.open(shared_data / "outfits" / "masks" / f"{photo.stem}.png"))
        found = person.top, person.top + person.height, person.centre[0]
        errors.append(np.subtract(found, (rows.min(), rows.max(), columns.mean())) / np.ptp(rows))
    assert (np.median(np.abs(errors), axis=0) < 0.04).all()


def test_two_people_side_by_side_are_two_boxes(shared_data):
    photo = np.asarray(Image.open(shared_data / "outfits" / "photos" / "0003.jpg"))
    first, second = find_people(np.hstack((photo, photo)), least_confidence=1.2)
    assert abs(first.centre[0] - second.centre[0]) == pytest.approx(photo.shape[1], rel=0.05)


@pytest.mark.parametrize("size", [(1, 1), (1024, 2), (2, 1024), (30, 30), (200, 300)])
def test_nobody_is_found_in_blotches_of_any_size(size):
    pixels = np.asarray(samples.picture(size=size))
    assert main_face(pixels) is None
    assert main_person(pixels) is None
    assert find_eyes(pixels, Box(0, 0, min(size), min(size))) is None


def test_threads_find_the_same_face(portrait):
    pictures = [np.asarray(portrait.resize((side, side))) for side in range(200, 600, 40)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(main_face, pictures)) == list(map(main_face, pictures))
