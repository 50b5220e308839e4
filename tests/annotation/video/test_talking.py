import numpy as np
import pytest

from annotation.media.sounds import RATE, read_sound
from annotation.video.talking import speech_stretches
from tests.footage import tune

SLOT = 8


def stretches(track):
    return list(speech_stretches(np.array_split(track.astype(np.float32), len(track) // RATE)))


@pytest.fixture(scope="module")
def track(shared_data):
    """A sentence every eight seconds, for longer than the sound that is held at once."""
    voices = map(read_sound, sorted(shared_data.glob("speech/*.flac"))[:14])
    return np.concatenate([np.pad(voice, (RATE, (SLOT - 1) * RATE - len(voice))) for voice in voices])


def test_each_sentence_of_a_long_track_is_found_once_with_its_own_sound(track):
    found = stretches(track)
    assert [int(stretch.start // SLOT) for stretch in found] == list(range(14))
    for stretch in found:
        assert 0.8 < stretch.start % SLOT < 2.2
        assert stretch.offset == pytest.approx(max(stretch.start - 3, 0))
        first = round(stretch.offset * RATE)
        np.testing.assert_array_equal(stretch.samples, track[first : first + len(stretch.samples)])


@pytest.mark.parametrize(
    "kind", ["held notes", "short notes", "claps", "speech in noise", "speech over music"]
)
def test_what_is_not_clear_speech_is_passed_over(track, kind):
    speech = track[: 3 * SLOT * RATE]
    noise = np.random.default_rng(0).normal(0, speech.std(), len(speech))
    music = tune(3 * SLOT)
    sounds = {
        "held notes": music,
        "short notes": tune(3 * SLOT, decay=18),
        "claps": noise * np.sin(12 * np.arange(len(noise)) / RATE) ** 4,
        "speech in noise": speech + noise,
        "speech over music": speech + music * speech.std() / music.std(),
    }
    assert stretches(sounds[kind]) == []
