"""Small generated pictures and voices, in whatever form a test needs."""

import io

import numpy as np
import pytest
import soundfile
from PIL import Image


def picture(seed=0, size=(96, 128)):
    """Smooth blotches of colour, which survive lossy formats and show any turn or flip."""
    blotches = np.random.default_rng(seed).integers(30, 226, (8, 6, 3), dtype=np.uint8)
    return Image.fromarray(blotches).resize(size, Image.Resampling.BICUBIC)


def voice(seed=0, seconds=1.0, rate=16_000, peak=0.3):
    """Syllables of a gliding buzz, the same sound at any rate."""
    rng = np.random.default_rng(seed)
    time = np.arange(round(seconds * rate)) / rate
    pitch, glide = rng.uniform(110, 220), rng.uniform(0.5, 1.5)
    phase = 2 * np.pi * pitch * (time + 0.02 * np.sin(2 * np.pi * glide * time))
    buzz = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 12))
    return peak * buzz / 1.8 * np.sin(np.pi * 4 * time) ** 2


def write_media(folder, names, modalities=("face",)):
    """`face/NAME.jpg` and so on, each file different and the same for the same name."""
    for modality in modalities:
        (folder / modality).mkdir(parents=True, exist_ok=True)
        for name in names:
            seed = list(f"{modality}{name}".encode())
            if modality == "voice":
                soundfile.write(folder / modality / f"{name}.wav", voice(seed), 16_000)
            else:
                picture(seed).save(folder / modality / f"{name}.jpg")
    return folder


def write_with_ffmpeg(path, samples, rate, codec, **options):
    av = pytest.importorskip("av")
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = rate, 0
        container.mux(stream.encode(frame) + stream.encode(None))


def pixels(data):
    return np.asarray(Image.open(io.BytesIO(data)), float)
