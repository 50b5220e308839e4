from dataclasses import replace

import cv2
import numpy as np
import pytest

from likewise.demo.drawing.pictures import draw_outfit, draw_portrait
from likewise.demo.people import ATTRIBUTES, invent_people
from likewise.demo.taste import GROUP_TASTES, appeal
from likewise.demo.voices import RATE, speak

PEOPLE = invent_people()
RENDER = {"face": draw_portrait, "dressing": draw_outfit, "voice": speak}


def having(person, **values):
    return replace(person, attributes=person.attributes | values)


@pytest.mark.parametrize(("modality", "name"), [(m, name) for m in ATTRIBUTES for name in ATTRIBUTES[m]])
def test_every_value_of_an_attribute_occurs_and_looks_or_sounds_different(modality, name):
    values = ATTRIBUTES[modality][name]
    assert {person.attributes[name] for person in PEOPLE} == set(values)
    renderings = {RENDER[modality](having(PEOPLE[0], **{name: value})).tobytes() for value in values}
    assert len(renderings) == len(values)


@pytest.mark.parametrize("group", GROUP_TASTES)
@pytest.mark.parametrize("modality", ATTRIBUTES)
def test_appeal_does_not_go_with_skin_tone(group, modality):
    appeals = [appeal(person.attributes, person.charm, modality, group) for person in PEOPLE]
    assert abs(np.corrcoef(appeals, [person.skin_tone for person in PEOPLE])[0, 1]) < 0.1


def test_viola_jones_finds_a_face_of_every_skin_tone():
    detector = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
    for person in {person.skin_tone: person for person in PEOPLE}.values():
        grey = np.array(draw_portrait(person).convert("L"))
        assert len(detector.detectMultiScale(grey, minSize=(100, 100))) == 1


def test_loud_voices_are_louder_and_none_clips():
    for person in PEOPLE[:4]:
        soft, loud = (speak(having(person, loudness=value)) for value in ("soft", "loud"))
        assert len(loud) == 3 * RATE and np.abs(loud).max() < 1
        assert 20 * np.log10(loud.std() / soft.std()) == pytest.approx(12, abs=0.1)


def test_rough_voices_are_less_periodic():
    def periodicity(voice):
        frames = voice.reshape(-1, 640)
        frames = frames[frames.std(axis=1) > voice.std()]
        correlation = np.fft.irfft(np.abs(np.fft.rfft(frames, 1280)) ** 2)
        return np.mean(correlation[:, 50:220].max(axis=1) / correlation[:, 0])

    for person in PEOPLE[:4]:
        rough, smooth = (speak(having(person, smoothness=value)) for value in ("rough", "smooth"))
        assert periodicity(rough) < periodicity(smooth) - 0.05
