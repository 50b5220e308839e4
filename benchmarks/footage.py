"""What video extraction finds in footage of known contents, and how fast: `python -m benchmarks.footage`.

The footage is 720p H.264 at 30 frames a second, cut from the test data: shots of a speaking face (6 s) and
of an outfit over music (3 s), with camera shake and grain so that every frame has to be coded. It is looped
without re-encoding to ten minutes, or with `--full` to three hours. `--accuracy` counts what is found
instead, in smaller footage of more people.
"""

import multiprocessing
import os
import resource
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from PIL import Image

from annotation.media.sounds import read_sound
from annotation.video.footage import probe
from annotation.video.scanning import scan
from tests.footage import Shot, tune, write_video

DATA = Path(os.environ.get("LIKEWISE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
FACE_SECONDS, OUTFIT_SECONDS = 6, 3
PERSON_SECONDS = FACE_SECONDS + OUTFIT_SECONDS


def shots(people):
    files = [
        sorted(DATA.glob(pattern))[:people]
        for pattern in ("london/neutral/*", "outfits/photos/*", "speech/*.flac")
    ]
    for face, outfit, voice in zip(*files, strict=True):
        yield Shot(FACE_SECONDS, [Image.open(face)], read_sound(voice))
        yield Shot(OUTFIT_SECONDS, [Image.open(outfit)], tune(OUTFIT_SECONDS, decay=0.5))


def hand_held(size):
    grain = np.random.default_rng(0).integers(0, 8, (7, size[1], size[0], 1), np.uint8)

    def film(pixels, number):
        shift = round(8 * np.sin(number / 11)), round(14 * np.sin(number / 17))
        return np.minimum(np.roll(pixels, shift, (0, 1)), 247) + grain[number % len(grain)]

    return film


def looped(source, target, times, seconds):
    with av.open(target, "w") as output:
        with av.open(source) as first:
            streams = [output.add_stream_from_template(stream) for stream in first.streams]
        for turn in range(times):
            with av.open(source) as container:
                for packet in container.demux():
                    if packet.size and 0 <= packet.pts * packet.time_base < seconds:
                        shift = round(turn * seconds / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = streams[packet.stream.index]
                        output.mux(packet)
    return target


def measured(path):
    with TemporaryDirectory() as folder:
        started, cpu = time.perf_counter(), time.process_time()
        footage = probe(path, path.name, 360)
        found = scan(footage, Path(folder), lambda *progress: None)
        wall, cpu = time.perf_counter() - started, time.process_time() - cpu
    return footage.seconds, wall, cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, found


def accuracy(folder, people=30):
    size = (640, 360)
    video = write_video(folder / "all.mp4", shots(people), size, 5, film=hand_held(size), preset="superfast")
    found = measured(video)[-1]
    print(
        "| Candidates | Shots | Shots with one | Further ones in those | In other shots |\n|" + " --- |" * 5
    )
    for modality in ("face", "dressing", "voice"):
        places = [divmod(finding.time, PERSON_SECONDS) for finding in found if finding.modality == modality]
        right = Counter(
            shot for shot, second in places if (second >= FACE_SECONDS) == (modality == "dressing")
        )
        print(
            f"| {modality} | {people} | {len(right)} | {right.total() - len(right)} |"
            f" {len(places) - right.total()} |"
        )


def speed(folder, people=3):
    size, seconds = (1280, 720), people * PERSON_SECONDS
    options = {"preset": "veryfast", "b": "3000k", "refs": "3"}
    clip = write_video(folder / "clip.mp4", shots(people), size, 30, film=hand_held(size), **options)
    print(
        "| Footage | Mbit/s | Seconds | Times real time | CPU seconds | Peak MB | Candidates |\n|"
        + " --- |" * 7
    )
    for minutes in (1, 10, 180) if "--full" in sys.argv else (1, 10):
        video = looped(clip, folder / "long.mp4", -(-minutes * 60 // seconds), seconds)
        # A new process, so that the peak memory is this scan's own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
            length, wall, cpu, peak, found = process.submit(measured, video).result()
        rate = video.stat().st_size * 8e-6 / length
        print(
            f"| {length / 60:.0f} min | {rate:.1f} | {wall:.1f} | {length / wall:.0f} |"
            f" {cpu:.1f} | {peak:.0f} | {len(found)} |"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        (accuracy if "--accuracy" in sys.argv else speed)(Path(scratch))
