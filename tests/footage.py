"""Videos assembled from stills and recordings, so that what is in them, and when, is known."""

from dataclasses import dataclass

import numpy as np
import pytest
from PIL import Image, ImageOps

from annotation.media.sounds import RATE, read_sound


@dataclass
class Shot:
    seconds: float
    pictures: tuple = ()  # side by side
    sound: np.ndarray | None = None  # from the shot's start


def staged(pictures, size):
    """The pictures side by side on grey, each as large as its share of the frame allows."""
    frame = Image.new("RGB", size, "grey")
    for place, picture in enumerate(pictures):
        share = size[0] // len(pictures)
        fitted = ImageOps.contain(picture, (share, size[1]))
        frame.paste(fitted, (place * share + (share - fitted.width) // 2, (size[1] - fitted.height) // 2))
    return np.asarray(frame)


def write_video(
    path, shots, size=(640, 360), fps=8, rotation=0, codecs=("libx264", "aac"), film=None, **options
):
    """`film(pixels, frame_number)` may add a camera's faults; `options` go to the video encoder."""
    av = pytest.importorskip("av")
    muxing = {"movflags": "faststart"} if path.suffix == ".mp4" else {}
    with av.open(str(path), "w", options=muxing) as container:
        video = container.add_stream(codecs[0], fps, options=options or {"preset": "ultrafast", "crf": "18"})
        video.codec_context.width, video.codec_context.height = size[::-1] if rotation % 180 else size
        if rotation:
            video.set_display_rotation(rotation)
        audio = container.add_stream(codecs[1], 48_000, layout="stereo") if codecs[1] else None
        frames = heard = 0
        for shot in shots:
            still = np.ascontiguousarray(np.rot90(staged(shot.pictures, size), -rotation // 90))
            for _ in range(round(shot.seconds * fps)):
                frame = av.VideoFrame.from_ndarray(film(still, frames) if film else still, format="rgb24")
                frame.pts, frames = frames, frames + 1
                container.mux(video.encode(frame))
            if audio:
                samples = np.zeros(round(frames / fps * RATE) - heard, np.float32)
                if shot.sound is not None:
                    samples[: len(shot.sound)] = shot.sound[: len(samples)]
                block = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
                block.sample_rate, block.pts, heard = RATE, heard, heard + len(samples)
                container.mux(audio.encode(block))
        container.mux(video.encode(None) + (audio.encode(None) if audio else []))
    return path


def tune(seconds, decay=2, seed=0):
    """Plucked notes, four to the second."""
    time = np.arange(RATE // 4) / RATE
    pitches = 220 * 2 ** (np.random.default_rng(seed).integers(0, 12, round(4 * seconds)) / 12)
    notes = [sum(np.sin(2 * np.pi * n * pitch * time) / n for n in (1, 2, 3)) for pitch in pitches]
    return np.concatenate([0.1 * note * np.exp(-decay * time) for note in notes]).astype(np.float32)


def write_audition(path, shared_data):
    """One person's face and voice for six seconds, then an outfit for two."""
    face, outfit = (
        Image.open(shared_data / name) for name in ("london/neutral/001.jpg", "outfits/photos/0002.jpg")
    )
    shots = [Shot(6, [face], read_sound(shared_data / "speech/0024.flac")), Shot(2, [outfit])]
    return write_video(path, shots, fps=3)
