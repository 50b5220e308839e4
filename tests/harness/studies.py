"""Study files, and what must hold of a finished study's export."""

import csv
import json
from collections import Counter, defaultdict

import pytest
from PIL import Image


def write_study_file(folder, slug, instances, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    settings = {"slug": slug, "instances": str(instances), "adults_with_rights": True, **settings}
    file = folder / f"{slug}.toml"
    file.write_text("".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()))
    return file


def write_plain_study(folder, slug, size, **settings):
    """A study whose faces are squares of one colour each."""
    faces = folder / slug / "face"
    faces.mkdir(parents=True)
    for number in range(size):
        colour = (number % 32 * 8, number // 32 % 32 * 8, number // 1024 * 8)
        Image.new("RGB", (64, 64), colour).save(faces / f"{number}.png")
    return write_study_file(folder, slug, faces.parent, **settings)


def stored_orders(export):
    """Each exported ranking as a list of keys, best first."""
    keys = {row["id"]: row["key"] for row in export["instances"]}
    orders = defaultdict(list)
    for row in sorted(export["rankings"], key=lambda row: int(row["rank"])):
        orders[row["batch"]].append(keys[row["item"]])
    return list(orders.values())


def assert_whole(export, raters, quota):
    """Each acknowledged answer is stored once, nobody saw an instance twice, and each quota is met."""
    assert sorted(stored_orders(export)) == sorted(order for rater in raters for order in rater.acknowledged)
    sightings = Counter((row["rater"], row["item"]) for row in export["rankings"])
    assert set(sightings.values()) == {1}
    rater_counts = Counter(item for _, item in sightings)
    assert min(rater_counts[row["id"]] for row in export["instances"]) >= quota


def assert_scored_as_by_a_fresh_fit(site, export):
    """An export gives the workers' stored scores when they are current, so wait for that before it."""
    fresh = csv.DictReader(site.run("score", export["folder"] / "rankings.csv").stdout.splitlines())
    stored = {row["id"]: float(row["score"]) for row in export["scores"]}
    assert stored == pytest.approx({row["item"]: float(row["score"]) for row in fresh}, abs=1e-6)
