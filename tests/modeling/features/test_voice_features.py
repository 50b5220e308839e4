import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.media.sounds import RATE, read_sound
from modeling.features.extractors.files import load_extractor
from modeling.features.extractors.result import NothingFound
from modeling.features.extractors.voice import tonality
from modeling.features.extractors.voice.describing import describe_voice, locate_speech
from modeling.features.extractors.voice.frames import cut_frames, resample
from tests import feature_accuracy as real
from tests import plain_features as plain
from tests import samples

TIME = np.arange(2 * RATE) / RATE


def tones(*frequencies):
    return (sum(np.sin(2 * np.pi * frequency * TIME) for frequency in frequencies) / 20).astype(np.float32)


def test_a_real_voices_features_are_those_of_librosa(shared_data):
    clip = read_sound(shared_data / "speech" / "0024.flac")
    ours, theirs = dict(describe_voice(clip).families), plain.voice_features(clip)
    assert ours.keys() == theirs.keys()
    frequencies, aperiodicities = locate_speech(cut_frames(resample(clip)))
    voiced = aperiodicities < 0.4
    assert np.isclose(frequencies[voiced], theirs.pop("pitch")[voiced], rtol=0.005).mean() > 0.98
    for name, values in theirs.items():
        assert np.ravel(ours[name]) == pytest.approx(np.ravel(values), rel=0.005, abs=1e-4), name


def test_real_voices_tell_the_speakers_sex_on_people_held_out(shared_data):
    clips, sexes = real.speakers(shared_data)
    features = real.describe_all(load_extractor("voice"), clips)
    assert real.accuracy(real.held_out(features, sexes, 50, folds=10, repeats=3)) >= 0.9


@settings(max_examples=20)
@given(st.floats(65, 480))
def test_pitch_is_the_fundamental_even_where_that_is_missing(fundamental):
    median = describe_voice(tones(*fundamental * np.arange(2, 7))).families["pitch"][2]
    assert 60 * 2 ** (median / 12) == pytest.approx(fundamental, rel=0.01)


def test_tempo_and_fluctuation_follow_the_syllables():
    four_a_second = samples.voice(seconds=4, rate=RATE).astype(np.float32)
    noise = np.random.default_rng(0).normal(0, 1e-3, len(four_a_second)).astype(np.float32)
    found = describe_voice(four_a_second + noise).families
    assert found["tempo"] == pytest.approx(240, rel=0.05)
    assert found["pulse clarity"] > 0.5
    assert np.argmax(found["fluctuation"]) == 3


def test_tones_that_beat_are_rougher_than_an_octave():
    def roughness(*frequencies):
        return describe_voice(tones(*frequencies)).families["roughness"][0]

    assert roughness(400, 450) > 10 * roughness(400, 800)


def test_a_major_chord_is_strongest_in_its_own_key():
    assert np.argmax(describe_voice(tones(392, 490, 588, 784)).families["key strength"]) == 7  # G


def test_related_keys_are_nearer_on_the_key_map_than_distant_ones():
    c, g, f_sharp = (tonality.correlations(tonality.KEYS[key], tonality.key_map()) for key in (0, 7, 6))
    assert np.corrcoef(c, g)[0, 1] > 0.5 > -0.5 > np.corrcoef(c, f_sharp)[0, 1]
    assert min(tonality.correlations(key, tonality.key_map()).max() for key in tonality.KEYS) > 0.8


def test_loudness_changes_only_the_energy_and_the_first_cepstral_coefficient(shared_data):
    clip = read_sound(shared_data / "speech" / "0036.flac")
    loud, quiet = (describe_voice(clip * gain).vector for gain in (1, 0.25))
    assert (~np.isclose(loud, quiet, rtol=0.01, atol=1e-5)).sum() == 3


@settings(max_examples=20)
@given(st.integers(0, 1000), st.floats(0.5, 3), st.floats(0.01, 1))
def test_every_clip_gives_equally_many_finite_values(seed, seconds, peak):
    clip = np.pad(samples.voice(seed, seconds, RATE, peak), 10 * seed).astype(np.float32)
    assert np.isfinite(describe_voice(clip).vector).sum() == 153


@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_and_noise_hold_no_speech(level):
    with pytest.raises(NothingFound, match="speech"):
        describe_voice(np.random.default_rng(0).normal(0, level, RATE).astype(np.float32))
