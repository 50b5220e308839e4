"""From new instances to each group's first model, on a running `likewise serve` with the pose model.

Each instance joins a real face, outfit and voice, altered a little so that no two files are the same and
the cache never helps. Two groups have half each, and random imported scores in all six tasks.
"""

import argparse
import os
from itertools import product
from time import monotonic

import numpy as np
import soundfile
from PIL import Image

from annotation.tasks import TASKS
from benchmarks.deployments import installation
from tests import feature_accuracy as real
from tests.harness.london import shared_data_folder
from tests.harness.waiting import wait_for

GROUPS = ("eastern", "western")


def write_study(folder, size):
    data, rng = shared_data_folder(), np.random.default_rng(0)
    faces = [Image.open(path).copy() for path in real.london_faces(data, "neutral")]
    outfits = [Image.open(path).copy() for path in sorted((data / "outfits" / "photos").iterdir())]
    voices = [soundfile.read(path, dtype="int16") for path in real.speakers(data)[0]]
    for number in range(size):
        for modality, pictures in (("face", faces), ("dressing", outfits)):
            turn, which = divmod(number, len(pictures))
            pictures[which].crop((turn, 0, *pictures[which].size)).save(folder / f"{modality}{number}.jpg")
        turn, which = divmod(number, len(voices))
        samples, rate = voices[which]
        soundfile.write(folder / f"voice{number}.wav", samples, rate + 50 * turn)
    rows = [f"{n},{GROUPS[n % 2]},face{n}.jpg,dressing{n}.jpg,voice{n}.wav" for n in range(size)]
    (folder / "instances.csv").write_text("\n".join(["id,group,face,dressing,voice", *rows]))
    rows = [f"{n},{GROUPS[n % 2]},{task},{rng.uniform(1, 10):.2f}" for n, task in product(range(size), TASKS)]
    (folder / "scores.csv").write_text("\n".join(["id,group,task,score", *rows]))
    (folder / "study.toml").write_text(
        f'slug = "new"\ngroups = {list(GROUPS)}\ninstances = "instances.csv"\nadults_with_rights = true\n'
    )


def processor_seconds(site):
    """Of the server, and of the commands that have ended."""
    return site.processor_seconds() + os.times().children_user + os.times().children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="the paper's 1,240 instances instead of 124")
    size = 1240 if parser.parse_args().full else 124
    with installation("embedded") as site:
        write_study(site.folder, size)
        site.run("fetch-pose")
        site.serve()
        start, used_before = monotonic(), processor_seconds(site)
        site.create("study.toml")
        created = monotonic()
        site.run("import", "scores", "new", "scores.csv")
        wait_for(
            lambda: site.query("SELECT 1 FROM features_extraction WHERE complete_at > ''"), "features", 1800
        )
        extracted = monotonic()
        modelled = "SELECT DISTINCT group_id FROM modeling_modelversion"
        wait_for(lambda: len(site.query(modelled)) == len(GROUPS), "the models", 600)
        trained, used = monotonic(), processor_seconds(site) - used_before
        [(files, usable)] = site.query(
            "SELECT COUNT(DISTINCT sha256), SUM(problem = '') FROM features_vector"
        )
    print("| Instances | Files | Described | Media, s | Features, s | Training, s | All, s | All, CPU s |")
    print("| --- " * 8 + "|")
    times = (created - start, extracted - created, trained - extracted, trained - start, used)
    print(f"| {size} | {files} | {usable} | " + " | ".join(f"{seconds:.0f}" for seconds in times) + " |")


if __name__ == "__main__":
    main()
