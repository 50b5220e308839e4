"""The paper's features computed the plain way, with scikit-image and librosa.

The tests hold our extractors to these values, and the benchmark times them against these calls.
"""

import warnings
from itertools import combinations

import librosa
import numpy as np
from scipy import signal, stats
from skimage import color, feature, filters

from modeling.features.extractors.voice.tonality import KEYS, key_map


def tiles(picture, blocks):
    return [tile for row in np.split(picture, blocks) for tile in np.split(row, blocks, axis=1)]


def root_histogram(values, bins, top=None):
    return np.sqrt(np.histogram(values, bins, (0, top or bins))[0] / values.size)


def lbp(grey, blocks, method, bins):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about floating-point pictures
        codes = feature.local_binary_pattern(np.pad(grey, 1, "edge"), 8, 1, method)[1:-1, 1:-1]
    return np.array([root_histogram(tile, bins) for tile in tiles(codes, blocks)])


def moments(patch, blocks):
    return np.array([[*tile.mean((0, 1)), *tile.std((0, 1))] for tile in tiles(patch / 255, blocks)])


def gabor_by_convolution(grey, wavelength, angle):
    return np.hypot(
        *filters.gabor(grey, 1 / wavelength, angle, sigma_x=0.56 * wavelength, sigma_y=0.56 * wavelength)
    )


def gabor_by_fft(grey, wavelength, angle):
    sigma = 0.56 * wavelength
    kernel = filters.gabor_kernel(1 / wavelength, angle, sigma_x=sigma, sigma_y=sigma, n_stds=5)
    return abs(signal.fftconvolve(np.pad(grey, len(kernel) // 2, "symmetric"), kernel, "valid"))


def face_features(face, gabor=gabor_by_fft):
    grey = color.rgb2gray(face) * 255
    responses = [
        gabor(grey, 4 * 2 ** (scale / 2), np.pi * turn / 8) for scale in range(5) for turn in range(8)
    ]
    return {
        "lbp": lbp(grey, 8, "nri_uniform", 59),
        "gabor": np.sqrt([tile.mean((0, 1)) for tile in tiles(np.dstack(responses), 8)]),
        "colour moments": moments(face, 4),
    }


def hog(grey):
    return feature.hog(grey, 9, pixels_per_cell=(8, 8), cells_per_block=(4, 4), block_norm="L2-Hys")


def _skin(patch):
    hsv = color.rgb2hsv(patch)
    hue, saturation = (hsv[..., 0] * 360 + 180) % 360 - 180, hsv[..., 1]
    likeness = np.interp(hue, [-25, -5, 45, 60], [0, 1, 1, 0])
    return hue, saturation, likeness * np.interp(saturation, [0.03, 0.07, 0.7, 0.85], [0, 1, 1, 0])


def dressing_features(parts, head):
    face_hue, face_saturation, is_skin = _skin(head[8:24, 8:24])
    own_hue, own_saturation = 19.7, 90 / 255  # for a face that is hidden
    if (is_skin > 0.5).any():
        own_hue, own_saturation = (np.median(values[is_skin > 0.5]) for values in (face_hue, face_saturation))
    found = {"hog": [], "lbp": [], "colour moments": [], "colour histogram": [], "skin": []}
    for part in parts:
        grey = color.rgb2gray(part) * 255
        found["hog"].append(hog(grey))
        found["lbp"].append(lbp(grey, 4, "uniform", 10))
        found["colour moments"].append(moments(part, 4))
        found["colour histogram"].append(
            [[root_histogram(tile[..., channel], 4, 256) for channel in range(3)] for tile in tiles(part, 4)]
        )
        hue, saturation, anybody = _skin(part)
        apart = ((hue - own_hue) / 11.25) ** 2 + ((saturation - own_saturation) * 255 / 40) ** 2
        maps = np.dstack((anybody, anybody * np.exp(-apart / 2)))
        found["skin"].append([tile.mean((0, 1)) for tile in tiles(maps, 4)])
    return found


def _peak_measures(spectrum, frequencies):
    peaks = signal.find_peaks(spectrum)[0]
    peaks = np.sort(peaks[np.argsort(spectrum[peaks])[-12:]])
    heights = spectrum[peaks]
    low, high = peaks[np.array(list(combinations(range(len(peaks)), 2))).T]
    apart = 0.24 * (frequencies[high] - frequencies[low]) / (0.0207 * frequencies[low] + 18.96)
    roughness = (spectrum[low] * spectrum[high] * (np.exp(-3.5 * apart) - np.exp(-5.75 * apart))).sum()
    return np.array([(np.diff(heights) ** 2).sum(), roughness]) / (heights**2).sum()


def voice_features(clip, pyin=False):
    """Pitch is each sounding frame's frequency. Of librosa's trackers only pyin tells if it is voiced."""
    y = librosa.resample(clip, orig_sr=32_000, target_sr=16_000)
    framed, spectral = {"frame_length": 1024, "hop_length": 320}, {"n_fft": 1024, "hop_length": 320}
    rms = librosa.feature.rms(y=y, **framed)[0]
    heard = librosa.amplitude_to_db(rms, ref=np.max) > -30
    tracking = {"fmin": 60, "fmax": 500, "sr": 16_000, **framed}
    pitch = librosa.pyin(y, **tracking)[0] if pyin else librosa.yin(y, trough_threshold=0.15, **tracking)
    spectra, frequencies = (
        abs(librosa.stft(y, **spectral)).T[heard],
        librosa.fft_frequencies(sr=16_000, n_fft=1024),
    )
    shares = spectra / spectra.sum(axis=1, keepdims=True)
    centroid = librosa.feature.spectral_centroid(y=y, sr=16_000, **spectral)[0, heard]
    bandwidth = librosa.feature.spectral_bandwidth(y=y, sr=16_000, **spectral)[0, heard]
    irregularity, roughness = np.transpose([_peak_measures(spectrum, frequencies) for spectrum in spectra])
    floor = 1e-10 * spectra.max() ** 2
    by_frame = {
        "zero crossings": librosa.feature.zero_crossing_rate(y, **framed)[0, heard],
        "roll-off": librosa.feature.spectral_rolloff(y=y, sr=16_000, **spectral)[0, heard],
        "entropy": stats.entropy(shares, axis=1) / np.log(513),
        "irregularity": irregularity,
        "brightness": shares[:, frequencies >= 1500].sum(axis=1),
        "skewness": (shares * (frequencies - centroid[:, None]) ** 3).sum(axis=1) / bandwidth**3,
        "flatness": 10 * np.log10(librosa.feature.spectral_flatness(y=y, amin=floor, **spectral)[0, heard]),
        "roughness": roughness,
        "rms energy": rms[heard],
        "mfcc": librosa.feature.mfcc(y=y, sr=16_000, n_mels=40, **spectral).T[heard],
    }
    chroma = librosa.feature.chroma_stft(y=y, sr=16_000, tuning=0, **spectral)[:, heard].mean(axis=1)
    bands = librosa.power_to_db(librosa.feature.melspectrogram(y=y, sr=16_000, n_mels=40, **spectral))
    onsets = librosa.onset.onset_strength(S=bands, center=False)[1:]
    repeats = librosa.autocorrelate(onsets - onsets.mean(), max_size=76)
    repeats, tempos = repeats[6:] / repeats[0], librosa.tempo_frequencies(76, sr=16_000, hop_length=320)[6:]
    length = -(-len(rms) // 50) * 50
    swings = abs(np.fft.rfft(bands - bands.mean(axis=1, keepdims=True), length)).mean(axis=0)[1:]
    rates = np.fft.rfftfreq(length, 1 / 50)[1:]
    felt = swings / np.sqrt(len(rms)) / (rates / 4 + 4 / rates)
    return {
        "pitch": pitch[heard],
        "low energy": (rms < rms.mean()).mean(),
        **{name: [values.mean(axis=0), values.std(axis=0)] for name, values in by_frame.items()},
        "chromagram": chroma,
        "key strength": np.corrcoef(chroma, KEYS)[0, 1:],
        "key map": np.corrcoef(chroma, key_map())[0, 1:],
        "tempo": tempos[np.argmax(repeats * stats.norm.pdf(np.log2(tempos / 240)))],
        "pulse clarity": repeats.max(),
        "fluctuation": [felt[np.ceil(rates.round(6)) == hertz].mean() for hertz in range(1, 11)],
    }
