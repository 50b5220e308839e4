import io

import numpy as np
import pyloudnorm
import pytest
import soundfile

from annotation.errors import Refusal
from annotation.media import containers
from annotation.media.loudness import TARGET_LUFS, amplify, loudness
from annotation.media.preparing import Treatment, prepare
from annotation.media.sounds import RATE, read_sound
from annotation.media.speech import frame_levels
from annotation.readers import limits
from tests.samples import voice, write_with_ffmpeg

FORMS = {
    "low.wav": (8_000, 1, {}),
    "deep.WAV": (96_000, 2, {"subtype": "PCM_24"}),
    "float.wav": (22_050, 1, {"subtype": "FLOAT"}),
    "a.flac": (44_100, 2, {}),
    "a.mp3": (44_100, 2, {}),
    "a.ogg": (48_000, 2, {}),
    "opus.ogg": (48_000, 1, {"subtype": "OPUS"}),
    "a.m4a": (44_100, 1, {"codec": "aac"}),
    "a.webm": (48_000, 1, {"codec": "libopus"}),
    "recorded.webm": (48_000, 1, {"codec": "libopus", "live": "1"}),
}


def write(path, seconds=1.0):
    rate, channels, options = FORMS[path.name]
    samples = voice(seconds=seconds, rate=rate)
    if "codec" in options:
        write_with_ffmpeg(path, samples, rate, **options)
    else:
        soundfile.write(path, np.tile(samples[:, None], channels), rate, **options)
    return path


def heard(path, samples=None, **treatment):
    if samples is not None:
        soundfile.write(path, samples, 16_000)
    prepared = prepare(path, "voice", Treatment(**treatment))
    return soundfile.read(io.BytesIO(prepared.data), dtype="float32")[0], prepared


def reference_loudness(samples):
    return pyloudnorm.Meter(RATE).integrated_loudness(samples.astype(float))


@pytest.mark.parametrize("name", FORMS)
def test_an_ordinary_recording_sounds_like_its_clean_twin(tmp_path, name):
    clean, _ = heard(tmp_path / "clean.wav", voice())
    got, _ = heard(write(tmp_path / name))
    assert len(got) == pytest.approx(len(clean), abs=0.05 * RATE)
    likeness = np.fft.irfft(np.fft.rfft(got, 4 * RATE) * np.fft.rfft(clean, 4 * RATE).conj()).max()
    assert likeness / np.linalg.norm(got) / np.linalg.norm(clean) > 0.97
    assert got.std() == pytest.approx(clean.std(), rel=0.05)


def test_an_mp3_is_read_without_a_glitch_between_blocks(tmp_path):
    samples = voice(seconds=9, rate=RATE) + np.random.default_rng(0).normal(0, 0.02, 9 * RATE)
    soundfile.write(tmp_path / "a.mp3", samples, RATE, bitrate_mode="CONSTANT", compression_level=0.9)
    np.testing.assert_allclose(
        read_sound(tmp_path / "a.mp3"), soundfile.read(tmp_path / "a.mp3")[0], atol=1e-4
    )


def test_an_mp3_that_does_not_state_its_length_is_read_to_its_end(tmp_path):
    loud_start = np.concatenate([np.random.default_rng(0).normal(0, 0.2, RATE), voice(seconds=7, rate=RATE)])
    soundfile.write(tmp_path / "a.mp3", loud_start, RATE, bitrate_mode="VARIABLE")
    whole = (tmp_path / "a.mp3").read_bytes()
    (tmp_path / "a.mp3").write_bytes(whole[whole.index(b"\xff\xfb", 4) :])
    assert soundfile.info(tmp_path / "a.mp3").duration < 7
    assert len(read_sound(tmp_path / "a.mp3")) / RATE == pytest.approx(8, abs=0.2)


def test_opposite_channels_do_not_cancel(tmp_path):
    clean, _ = heard(tmp_path / "clean.wav", voice())
    got, _ = heard(tmp_path / "a.wav", np.column_stack([voice(), -voice()]))
    np.testing.assert_allclose(got, clean, atol=0.01)


def test_a_long_recording_is_cut_to_its_speech(tmp_path):
    pause = np.zeros(6 * 16_000)
    samples = np.concatenate([voice(seconds=0.3), pause, voice(seconds=7), pause])
    samples += np.random.default_rng(0).normal(0, 0.002, len(samples))
    got, prepared = heard(tmp_path / "long.wav", samples)
    assert len(got) == 5 * RATE
    assert prepared.details["start"] == pytest.approx(6.25, abs=0.1)
    assert len(heard(tmp_path / "long.wav", voice_seconds=2)[0]) == 2 * RATE


def test_voices_are_levelled_unless_the_study_says_otherwise(tmp_path):
    for peak in (0.01, 0.9):
        levelled, prepared = heard(tmp_path / "a.wav", voice(peak=peak))
        as_it_was, _ = heard(tmp_path / "a.wav", level_loudness=False)
        original = reference_loudness(voice(peak=peak, rate=RATE))
        assert reference_loudness(levelled) == pytest.approx(TARGET_LUFS, abs=0.3)
        assert reference_loudness(as_it_was) == pytest.approx(original, abs=0.5)
        assert prepared.details["gain_db"] == pytest.approx(TARGET_LUFS - original, abs=0.5)


def test_loudness_agrees_with_pyloudnorm_on_real_speech(shared_data):
    for path in sorted(shared_data.glob("speech/*.flac"))[:10]:
        samples = read_sound(path)
        samples = samples[: len(samples) // (RATE // 10) * (RATE // 10)]
        assert loudness(samples) == pytest.approx(reference_loudness(samples), abs=0.15)


def test_a_gain_never_clips():
    assert np.abs(amplify(voice().astype(np.float32), 30)).max() < 1


def test_a_clip_fades_out_and_carries_no_tags(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.flac", "w", 16_000, 1) as file:
        file.artist = "A speaker"
        file.write(0.3 * np.sin(np.arange(32_000) / 10))
    got, prepared = heard(tmp_path / "a.flac", voice_seconds=1)
    assert b"speaker" not in prepared.data
    assert frame_levels(got, 100)[-1] < frame_levels(got, 100)[100] - 20


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (np.zeros(32_000), "is silent"),
        (np.full(32_000, 0.2), "is silent"),
        (np.random.default_rng(0).normal(0, 1e-4, 32_000), "is silent"),
        (voice(seconds=0.3), "is too short"),
        (np.zeros(0), "is too short"),
        (np.pad(np.ones(20), 16_000), "is silent"),
    ],
)
def test_silence_and_scraps_are_named(tmp_path, samples, message):
    with pytest.raises(Refusal, match=f"a.wav {message}"):
        heard(tmp_path / "a.wav", samples)


@pytest.mark.parametrize("name", [name for name in FORMS if name != "recorded.webm"])
@pytest.mark.parametrize("share", [0, 0.7])
def test_a_truncated_recording_is_named(tmp_path, name, share):
    path = write(tmp_path / name, seconds=3)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(Refusal, match=f"{name} is (damaged|cut short)"):
        heard(path)


@pytest.mark.parametrize("name", ["a.flac", "a.m4a", "recorded.webm"])
def test_a_recording_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "SOUND_SECONDS", 0.5)
    with pytest.raises(Refusal, match="longer than the limit"):
        heard(write(tmp_path / name))


def test_without_the_extra_the_refusal_says_how_to_install_it(tmp_path, monkeypatch):
    path = write(tmp_path / "a.m4a")
    monkeypatch.setattr(containers, "find_spec", lambda name: None)
    with pytest.raises(Refusal, match=r'a\.m4a needs the video extra.*pip install "likewise\[video\]"'):
        heard(path)


def test_a_playlist_is_not_followed_to_other_files(tmp_path):
    write(tmp_path / "a.m4a")
    (tmp_path / "list.m4a").write_text("ffconcat version 1.0\nfile a.m4a\n")
    with pytest.raises(Refusal, match="unknown format"):
        heard(tmp_path / "list.m4a")
