"""A clip's frames summed up as one vector."""

import numpy as np

from annotation.media.sounds import Samples
from modeling.features.extractors.result import Description, Floats, NothingFound
from modeling.features.extractors.voice import rhythm, spectrum, tonality
from modeling.features.extractors.voice.frames import FRAME_RATE, Frames, cut_frames, resample, sounding
from modeling.features.extractors.voice.pitch import VOICED, pitch_summary, track_pitch

_LEAST_VOICED_SECONDS = 0.15


def describe_voice(clip: Samples) -> Description:
    """Of mono samples as `read_sound` gives them. Pauses count only in low energy and in rhythm."""
    frames = cut_frames(resample(clip))
    pitch = locate_speech(frames)
    heard = sounding(frames.rms)
    magnitudes, decibels = frames.magnitudes[heard], spectrum.mel_decibels(frames.magnitudes)
    chroma = tonality.mean_chroma(magnitudes)
    tempo, clarity = rhythm.tempo_and_clarity(rhythm.onset_strength(decibels))
    return Description(
        {
            "pitch": pitch_summary(*pitch),
            "zero crossings": mean_and_spread(spectrum.zero_crossings(frames.samples[heard])),
            "low energy": (frames.rms < frames.rms.mean()).mean(),
            **{name: mean_and_spread(values) for name, values in spectrum.spectral_shape(magnitudes).items()},
            "chromagram": chroma,
            "key strength": tonality.correlations(chroma, tonality.KEYS),
            "key map": tonality.correlations(chroma, tonality.key_map()),
            "rms energy": mean_and_spread(frames.rms[heard]),
            "mfcc": mean_and_spread(spectrum.cepstra(decibels[heard])),
            "tempo": tempo,
            "pulse clarity": clarity,
            "fluctuation": rhythm.fluctuation(decibels),
        }
    )


def locate_speech(frames: Frames) -> tuple[Floats, Floats]:
    """The pitch and aperiodicity of the sounding frames, if enough of them are voiced."""
    frequencies, aperiodicities = track_pitch(frames.samples[sounding(frames.rms)])
    if (aperiodicities < VOICED).sum() < _LEAST_VOICED_SECONDS * FRAME_RATE:
        raise NothingFound("No voiced speech was found.")
    return frequencies, aperiodicities


def mean_and_spread(values: Floats) -> Floats:
    return np.stack((values.mean(axis=0), values.std(axis=0)))
