"""Odd kinds of video give the same frames, at the same times, as a plain one."""

from fractions import Fraction

import numpy as np
import pytest

from annotation.errors import Refusal
from annotation.media.sounds import RATE
from annotation.video.footage import probe, samples, sound
from annotation.video.truncation import breaks_off
from tests.footage import Shot, tune, write_video
from tests.samples import picture

av = pytest.importorskip("av")
CLEAN = np.asarray(picture(size=(96, 128)))


def write(path, frames, prepare=lambda stream: None, tones=(), **options):
    """`frames` are (second, pixels or frame), and `tones` the seconds at which a second of sound starts."""
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", 10, options={"crf": "8", "bf": "0", **options})
        video.codec_context.height, video.codec_context.width = 128, 96
        prepare(video)
        audio = container.add_stream("pcm_s16le", RATE, layout="mono") if tones else None
        for second, pixels in frames:
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24") if isinstance(pixels, np.ndarray) else pixels
            frame.pts, frame.time_base = round(second * 10), Fraction(1, 10)
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
        for second in tones:
            block = av.AudioFrame.from_ndarray(tune(1)[None], format="flt", layout="mono")
            block.sample_rate, block.pts, block.time_base = RATE, second * RATE, Fraction(1, RATE)
            container.mux(audio.encode(block))
    return probe(path, path.name, 1)


def error(sample, wanted=CLEAN):
    return np.abs(sample.pixels("rgb24") - wanted.astype(float)).mean()


@pytest.mark.parametrize("turns", range(4))
def test_a_front_cameras_mirrored_frames_are_shown_as_its_player_does(tmp_path, turns):
    footage = write(
        tmp_path / "a.mov", [(0, CLEAN)], lambda s: s.set_display_rotation(90 * turns, hflip=True)
    )
    assert error(next(samples(footage)), np.rot90(CLEAN, turns)[:, ::-1]) < 4


def test_hdr_is_not_washed_out(tmp_path):
    def as_hlg(stream):
        codec = stream.codec_context
        codec.pix_fmt, codec.color_trc, codec.color_primaries = "yuv420p10le", 18, 9

    plain = av.VideoFrame.from_ndarray(CLEAN, "rgb24")
    plain.color_trc = plain.color_primaries = 1
    hlg = plain.reformat(format="yuv420p10le", dst_color_trc=18, dst_color_primaries=9)
    sample = next(samples(write(tmp_path / "a.mov", [(0, hlg)], as_hlg)))
    assert (
        error(sample) < 6 < np.abs(sample.frame.to_ndarray(format="rgb24") - CLEAN.astype(float)).mean() / 2
    )


def test_interlaced_motion_is_not_combed(tmp_path):
    grey = CLEAN[..., :1].repeat(3, axis=2)
    combed = grey.copy()
    combed[1::2] = np.roll(grey, 20, axis=1)[1::2]
    assert error(next(samples(write(tmp_path / "a.mkv", [(0, combed)], flags="+ildct"))), grey) < 4


def test_a_held_frame_is_sampled_for_as_long_as_it_shows_even_past_the_last(tmp_path):
    footage = write(tmp_path / "slides.mkv", [(0, CLEAN), (4, CLEAN[::-1].copy())], tones=range(10))
    shown = {sample.time: error(sample) < 4 for sample in samples(footage)}
    assert shown == {half / 2: half < 8 for half in range(20)}


def test_sound_keeps_its_time_after_a_late_start_and_a_dropout(tmp_path):
    track = np.concatenate(
        list(sound(write(tmp_path / "a.mkv", [(n / 10, CLEAN) for n in range(50)], tones=(1, 4))))
    )
    assert (track.reshape(-1, RATE).std(axis=1) > 0.01).tolist() == [False, True, False, False, True]


def test_recordings_joined_end_to_end_play_one_after_the_other(tmp_path):
    path = write_video(tmp_path / "a.ts", [Shot(3, [picture()], tune(3))], (96, 128))
    path.write_bytes(path.read_bytes() * 2)
    footage = probe(path, path.name, 1)
    assert footage.seconds == pytest.approx(6, abs=0.2)
    assert [int(sample.time) for sample in samples(footage)].count(5) == 3


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_truncated_video_is_refused_before_it_is_scanned(tmp_path, name):
    shots = [Shot(20, [picture()], tune(20))]
    path = write_video(tmp_path / name, shots, (96, 128), codecs=("mpeg4", "aac"), b="200k")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(Refusal, match=f"{name} is cut short: it ends after .* of its 20 seconds"):
        probe(path, name, 1)


@pytest.mark.parametrize(
    ("name", "codec", "muxing"),
    [
        ("a.mpg", "mpeg2video", {}),
        ("a.vob", "mpeg2video", {}),
        ("a.ts", "mpeg2video", {}),
        ("a.m2ts", "mpeg2video", {}),
        ("chrome.webm", "libvpx", {"live": "1"}),
        ("safari.mp4", "mpeg4", {"movflags": "frag_keyframe+empty_moov+skip_trailer"}),
        ("a.mkv", "mpeg4", {}),
    ],
)
def test_a_cut_that_no_stated_length_shows_is_named_in_a_warning(tmp_path, name, codec, muxing):
    path, rng = tmp_path / name, np.random.default_rng(0)
    with av.open(str(path), "w", options=muxing) as container:
        video = container.add_stream(codec, 25)
        video.codec_context.height, video.codec_context.width = 128, 96
        for pixels in rng.integers(256, size=(50, 128, 96, 3), dtype=np.uint8):
            container.mux(video.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(video.encode(None))
    whole = path.read_bytes()
    assert probe(path, name, 1).warning == ""
    for missing in (1, 1001, 3333):
        path.write_bytes(whole[:-missing])
        assert probe(path, name, 1).warning.startswith(f"{name} seems cut short: it breaks off after 2 s")


def test_a_cut_is_seen_where_a_browser_leaves_every_length_open(tmp_path):
    open_length = b"\x01" + b"\xff" * 7
    cluster = b"\x1f\x43\xb6\x75" + open_length + b"\xa3\x85frame" * 2
    whole, path = b"\x18\x53\x80\x67" + open_length + cluster * 2, tmp_path / "a.webm"
    for missing in range(8):
        path.write_bytes(whole[: len(whole) - missing])
        assert breaks_off(path, "matroska,webm") == (missing not in (0, 7))
