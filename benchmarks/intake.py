"""Reading tables, preparing media and importing rankings: `python -m benchmarks.intake`.

The plain way for pictures is Pillow's own `thumbnail` after a full decode; for voices it is librosa's
`load` and `trim`, then pyloudnorm. Both write the same kind of file as ours. `--full` takes in ten times as
much, which for `likewise create` is the size of the paper's study.
"""

import benchmarks.scratch  # noqa: F401  # isort: skip

import csv
import io
import os
import random
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import librosa
import pyloudnorm
import soundfile
from PIL import Image, ImageOps

from annotation.intake.rankings import import_rankings
from annotation.media.preparing import Treatment, prepare
from annotation.media.sounds import RATE, encode_sound
from annotation.readers.rankings import read_rankings
from annotation.readers.tables import read_table
from tests.factories import make_study
from tests.samples import picture, voice

SCALE = 10 if "--full" in sys.argv else 1


def cpu_time():
    """Of this process and of those that it has waited for."""
    return time.process_time() + os.times().children_user + os.times().children_system


def report(job, work, times=1):
    started, cpu = time.perf_counter(), cpu_time()
    for _ in range(times):
        work()
    wall, cpu = (time.perf_counter() - started) / times, (cpu_time() - cpu) / times
    print(f"| {job} | {wall:.3f} | {cpu:.3f} |", flush=True)


def write_rankings(path, batches, items):
    draw = random.Random(0)
    with path.open("w") as file:
        file.write("batch,rater,item,rank\n")
        for batch in range(batches):
            order = enumerate(draw.sample(range(items), 10), start=1)
            file.writelines(f"{batch},r{batch % 200},{item},{rank}\n" for rank, item in order)
    return path


def plain_picture(path):
    upright = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    upright.thumbnail((1024, 1024), Image.Resampling.LANCZOS)
    upright.save(io.BytesIO(), "JPEG", quality=88, optimize=True)


def plain_voice(path):
    clip = librosa.effects.trim(librosa.load(path, sr=RATE)[0], top_db=30)[0][: 5 * RATE]
    encode_sound(pyloudnorm.normalize.loudness(clip, pyloudnorm.Meter(RATE).integrated_loudness(clip), -23))


def write_study(folder, count):
    for modality in ("face", "dressing", "voice"):
        (folder / "media" / modality).mkdir(parents=True)
    for number in range(count):
        picture(number, (600, 750)).save(folder / f"media/face/{number}.jpg")
        picture(count + number, (550, 830)).save(folder / f"media/dressing/{number}.jpg")
        soundfile.write(folder / f"media/voice/{number}.wav", voice(number, seconds=5), 16_000)
    (folder / "study.toml").write_text('slug = "s"\ninstances = "media"\nadults_with_rights = true\n')
    return folder / "study.toml"


def run_create(study_file):
    command = [Path(sys.executable).with_name("likewise"), "create", study_file]
    data = {"LIKEWISE_DATA": str(study_file.with_name("data"))}
    subprocess.run(command, env=os.environ | data, check=True, capture_output=True)


def main(folder):
    print("| Job | Seconds | CPU seconds |\n| --- | --- | --- |")
    million = write_rankings(folder / "million.csv", 100_000, 62_000)
    report("1,000,000 rows: `csv.DictReader`, unchecked", lambda: list(csv.DictReader(million.open())))
    report("1,000,000 rows: our table", lambda: read_table(million, ("batch", "rater", "item", "rank")))
    report("1,000,000 rows: checked rankings", lambda: read_rankings(million))

    photo, recording = folder / "photo.jpg", folder / "voice.wav"
    picture(size=(3024, 4032)).effect_spread(3).save(photo, quality=92)
    soundfile.write(recording, voice(seconds=8, rate=44_100), 44_100)
    plain_voice(recording)  # librosa compiles on its first call.
    report("A 12-megapixel photo: the plain way", lambda: plain_picture(photo), 5)
    report("A 12-megapixel photo: ours", lambda: prepare(photo, "face", Treatment()), 5)
    report("A voice of 8 s: the plain way", lambda: plain_voice(recording), 10)
    report("A voice of 8 s: ours", lambda: prepare(recording, "voice", Treatment()), 10)

    for count in (12, 124 * SCALE):
        study_file = write_study(folder / str(count), count)
        create = partial(run_create, study_file)
        report(f"`likewise create` in a new installation, {count:,} instances of three files", create)
        report("The same again, adding nothing", create)

    study, batches = make_study(1240 * SCALE), 11_160 * SCALE
    rankings = write_rankings(folder / "rankings.csv", batches, 1240 * SCALE)
    report(f"Importing {batches:,} rankings", lambda: import_rankings(study, rankings))
    report("The same again, adding nothing", lambda: import_rankings(study, rankings))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
