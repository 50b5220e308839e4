"""Each extractor against the plain scikit-image or librosa way to the same features, on one core.

Both sides start from the same cut face, 30 cut parts or decoded 5-second clip. Times are medians of
processor time over real files, after a first call that is not counted.
"""

import tempfile
from functools import partial
from pathlib import Path
from time import process_time

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from annotation.media.sounds import read_sound
from benchmarks.feature_accuracy import heading, pose_model_path
from modeling.features.extractors import dressing, face
from modeling.features.extractors.files import load_extractor, read_pixels
from modeling.features.extractors.voice.describing import describe_voice
from tests import feature_accuracy as real
from tests import plain_features as plain
from tests.harness.london import shared_data_folder

FILES = 20


def milliseconds(function, inputs):
    function(*inputs[0])
    times = []
    for arguments in inputs:
        start = process_time()
        function(*arguments)
        times.append(process_time() - start)
    return 1000 * np.median(times)


def against_plain(files):
    faces = [(face.cut_face(pixels),) for pixels in map(read_pixels, files["face"])]
    outfits = [
        dressing.cut_parts(pixels, dressing.locate_body(pixels, None))
        for pixels in map(read_pixels, files["dressing"])
    ]
    clips = [(read_sound(path),) for path in files["voice"]]
    convolving = partial(plain.face_features, gabor=plain.gabor_by_convolution)
    heading("Features", "The plain way", "Plain, ms", "Likewise, ms", "Times faster")
    for name, way, theirs, ours, inputs in (
        ("face", "scikit-image", convolving, face.describe_crop, faces[:3]),
        ("face", "scikit-image, Gabor by SciPy's FFT", plain.face_features, face.describe_crop, faces),
        ("dressing", "scikit-image", plain.dressing_features, dressing.describe_parts, outfits),
        ("voice", "librosa, with pyin", partial(plain.voice_features, pyin=True), describe_voice, clips[:9]),
        ("voice", "librosa, with yin (no voicing)", plain.voice_features, describe_voice, clips),
    ):
        slow, quick = milliseconds(theirs, inputs), milliseconds(ours, inputs)
        print(f"| {name} | {way} | {slow:.0f} | {quick:.1f} | {slow / quick:.1f} |", flush=True)


def whole_files(files, pose):
    heading("From file to vector, with decoding and detection", "ms")
    for name, modality, extractor in (
        ("face", "face", load_extractor("face")),
        ("dressing, body layout", "dressing", load_extractor("dressing")),
        ("dressing, pose model", "dressing", load_extractor("dressing", pose_file=pose)),
        ("voice", "voice", load_extractor("voice")),
    ):
        print(f"| {name} | {milliseconds(extractor, [(path,) for path in files[modality]]):.0f} |")


def main():
    cv2.setNumThreads(1)
    data = shared_data_folder()
    originals = {
        "face": real.london_faces(data, "neutral"),
        "dressing": sorted((data / "outfits" / "photos").iterdir()),
        "voice": real.speakers(data)[0],
    }
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        files = {
            name: real.as_raters_get(paths[:FILES], name, Path(folder)) for name, paths in originals.items()
        }
        against_plain(files)
        whole_files(files, pose_model_path(Path(folder)))


if __name__ == "__main__":
    main()
