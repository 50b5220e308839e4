"""The whole job on the Face Research Lab London Set (DeBruine and Jones, 2017), its raters replayed."""

import csv
import os
from pathlib import Path

import numpy as np

from annotation.simulation.judges import replayed_judges
from tests.harness.raters import Rater, all_at_once
from tests.harness.studies import write_study_file

RATERS = 20


def shared_data_folder():
    return Path(os.environ.get("LIKEWISE_TEST_DATA", Path(__file__).parents[3] / "shared" / "data")).resolve()


class London:
    def __init__(self, data_folder):
        self.folder = data_folder / "london"
        header, *rows = csv.reader((self.folder / "ratings.csv").read_text().splitlines())
        self.faces = header[2:]
        self.ratings = np.array([row[2:] for row in rows], dtype=float)
        varied = self.ratings[self.ratings.std(axis=1) > 0]
        z_scores = (varied - varied.mean(axis=1, keepdims=True)) / varied.std(axis=1, keepdims=True)
        self.truth = dict(zip(self.faces, z_scores.mean(axis=0), strict=True))

    def run_study(self, site, seed):
        """Create, rank over HTTP, wait for the workers, export. Returns the raters and the export."""
        slug = f"london-{seed}"
        manifest = site.folder / "london.csv"
        manifest.write_text(
            "id,face\n" + "".join(f"{id},{self.folder}/neutral/{id}.jpg\n" for id in self.faces)
        )
        code = site.create(write_study_file(site.folder, slug, manifest))
        keys = dict(
            site.query(
                "SELECT name, key FROM annotation_instance"
                f" WHERE study_id = (SELECT id FROM annotation_study WHERE slug = '{slug}')"
            )
        )
        numbers = {keys[face]: number for number, face in enumerate(self.faces)}
        raters = []
        for judge in replayed_judges(self.ratings, RATERS, np.random.default_rng(seed)):
            best_first = list(judge.rank(list(numbers.values())))
            liking = {key: -best_first.index(number) for key, number in numbers.items()}
            raters.append(Rater(site.port, code, liking.get))
        all_at_once(Rater.work, raters)
        site.wait_until_scored()
        return raters, site.export(slug)

    def correlation(self, export):
        scores = {row["id"]: float(row["score"]) for row in export["scores"]}
        return np.corrcoef([(scores[face], self.truth[face]) for face in self.faces], rowvar=False)[0, 1]
