"""Speech from a source and a filter: a buzzing glottis and breath, shaped by moving resonances."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from likewise.demo.people import Person
from likewise.demo.phonemes import PHONEMES, SENTENCES

Signal = NDArray[np.float64]

RATE = 16_000
SECONDS = 3.0
_HOP = 128
_WINDOW = 4 * _HOP
_FRAMES = round(SECONDS * RATE / _HOP)
_HERTZ = np.fft.rfftfreq(_WINDOW, 1 / RATE)
_UPPER_FORMANTS = (3400, 4400, 5500, 6600)
_BANDWIDTHS = (90, 110, 160, 240, 320, 450, 600)
# The level in dB below full scale, and the corner of the source's spectrum: a raised voice is also brighter.
_EFFORT = {"soft": (-32, 170), "normal": (-26, 260), "loud": (-20, 420)}


def speak(person: Person) -> NDArray[np.float32]:
    rng = np.random.default_rng(person.seed)
    rough = person.attributes["smoothness"] == "rough"
    level, corner = _EFFORT[person.attributes["loudness"]]
    pitch = rng.uniform(100, 135) if person.broad_build else rng.uniform(180, 230)
    pitch *= {"young": 1.05, "middle-aged": 1, "older": 0.92}[person.attributes["age"]]
    tract = rng.uniform(0.97, 1.04) if person.broad_build else rng.uniform(1.1, 1.18)

    formants, (voicing, breath, hiss), melody = _score(SENTENCES[rng.integers(len(SENTENCES))], rng)
    buzz = _glottis(_per_sample(pitch * melody), corner, rough, rng)
    noise = rng.normal(size=len(buzz))
    air = _per_sample(breath + voicing * (0.2 if rough else 0.02)) * noise
    resonance = _resonance(formants * tract)
    speech = _filtered(_per_sample(voicing) * buzz, resonance)
    speech += _filtered(air, resonance * 0.5 / np.hypot(1, _HERTZ / 1500))
    speech /= speech.std()
    speech += _filtered(_per_sample(hiss) * noise, 3 * np.exp(-(((_HERTZ - 6000) / 1500) ** 2)))
    return np.asarray(speech * 10 ** ((level + rng.uniform(-1, 1)) / 20) / speech.std(), np.float32)


def _score(sentence: str, rng: np.random.Generator) -> tuple[Signal, list[Signal], Signal]:
    """For each frame: the formants, the strength of voicing, breath and hiss, and the relative pitch."""
    names = [",", *sentence.replace("-", " ").split(), ","]
    sounds = [PHONEMES[name.rstrip("!")] for name in names]
    stressed = np.array([name.endswith("!") for name in names])
    # Speakers slow down before a pause.
    final = np.array([name != "," and "," in names[at : at + 3] for at, name in enumerate(names)])
    lengths = np.array([sound.seconds for sound in sounds]) * (1 + 0.4 * stressed + 0.3 * final)
    ends = np.cumsum(lengths * rng.uniform(0.9, 1.1, len(names)))
    current = np.searchsorted(ends / ends[-1], np.linspace(0, 1, _FRAMES))

    targets = np.array([sound.formants or (0, 0, 0) for sound in sounds])[current]
    shaped = np.flatnonzero(targets[:, 0])
    formants = [_smooth(np.interp(range(_FRAMES), shaped, column[shaped]), 11) for column in targets.T]
    sources = np.array([(sound.voicing, sound.breath, sound.hiss) for sound in sounds])
    sources[:, 0] *= 1 + 0.3 * stressed - 0.15 * final
    accents = stressed * rng.uniform(3, 6, len(names)) - 2.5 * (final & ~stressed)
    semitones = _smooth(accents[current], 27) + np.linspace(1.5, -2, _FRAMES)
    strengths = [_smooth(column, 7) for column in sources[current].T]
    return np.column_stack(formants), strengths, 2 ** (semitones / 12)


def _glottis(pitch: Signal, corner: float, rough: bool, rng: np.random.Generator) -> Signal:
    """A train of pulses. In a rough voice their spacing and strength are uneven."""
    jitter, shimmer = (0.03, 0.25) if rough else (0.003, 0.02)
    cycles = np.cumsum(pitch * (1 + jitter * _per_sample(rng.normal(size=_FRAMES)))) / RATE
    # One period, summed from harmonics that stay below half the sampling rate.
    harmonics = np.arange(1, int(0.47 * RATE / pitch.max()))
    phases = np.linspace(0, 1, 1024)
    period = np.sin(2 * np.pi * np.outer(phases, harmonics)) @ (
        1 / np.hypot(1, harmonics * pitch.mean() / corner)
    )
    strength = 1 + shimmer * rng.normal(size=int(cycles[-1]) + 2)
    buzz = np.interp(cycles % 1, phases, period / period.std()) * strength[(cycles + 0.5).astype(int)]
    return np.asarray(buzz)


def _resonance(formants: Signal) -> Signal:
    """The gain of a cascade of two-pole resonators, for each frame and frequency."""
    gain = np.ones((_FRAMES, len(_HERTZ)))
    centres = [*formants.T[:, :, None], *_UPPER_FORMANTS]
    for centre, bandwidth in zip(centres, _BANDWIDTHS, strict=True):
        gain *= centre**2 / np.hypot(centre**2 - _HERTZ**2, bandwidth * _HERTZ)
    # Evened out, so that the sentence and not the vowel decides how strong a syllable is.
    return np.asarray(gain / np.sqrt(np.mean((gain / np.hypot(1, _HERTZ / 300)) ** 2, axis=1, keepdims=True)))


def _filtered(signal: Signal, gain: Signal) -> Signal:
    window = np.hanning(_WINDOW + 1)[:-1]
    frames = sliding_window_view(np.pad(signal, (_WINDOW - _HOP) // 2), _WINDOW)[::_HOP] * window
    quarters = (np.fft.irfft(np.fft.rfft(frames) * gain) * window).reshape(_FRAMES, 4, _HOP)
    overlapped = np.zeros((_FRAMES + 3, _HOP))
    for quarter in range(4):
        overlapped[quarter : quarter + _FRAMES] += quarters[:, quarter]
    return overlapped.ravel()[(_WINDOW - _HOP) // 2 :][: len(signal)]


def _smooth(values: Signal, width: int) -> Signal:
    window = np.hanning(width)
    return np.convolve(np.pad(values, width // 2, "edge"), window / window.sum(), "valid")


def _per_sample(frames: Signal) -> Signal:
    return np.asarray(np.interp(np.arange(_FRAMES * _HOP) / _HOP, np.arange(_FRAMES) + 0.5, frames))
