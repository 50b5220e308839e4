"""What the features tell about the real faces, voices and outfits, for the tests and the benchmark alike."""

import csv

import numpy as np
from PIL import Image

from annotation.media.preparing import Treatment, prepare
from modeling.features.extractors.body import UPPER_PARTS
from modeling.features.extractors.dressing import locate_body
from modeling.features.extractors.files import read_pixels
from modeling.reduction import fit_reduction
from modeling.ridge import fit_ridge

_LEGWEAR = {"boots", "clogs", "flats", "heels", "jeans", "leggings", "loafers", "pants", "pumps", "sandals"}
_LEGWEAR |= {"shoes", "shorts", "skirt", "sneakers", "socks", "stockings", "tights", "wedges"}
_TOPS = {"blazer", "blouse", "hoodie", "jacket", "shirt", "sweater", "sweatshirt", "t-shirt", "top", "vest"}


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def as_raters_get(paths, modality, folder):
    def stored(path):
        prepared = prepare(path, modality, Treatment())
        target = folder / f"{path.parent.name}-{path.stem}{prepared.suffix}"
        target.write_bytes(prepared.data)
        return target

    return [stored(path) for path in paths]


def describe_all(extractor, paths):
    return np.array([extractor(path).vector for path in paths])


def london_faces(data, expression):
    return sorted((data / "london" / expression).glob("*.jpg"))


def london_scores(data):
    """The mean rating of each face, rescaled to run from 1 to 10."""
    rows = read_rows(data / "london" / "ratings.csv")
    means = np.array(
        [np.mean([float(row[path.stem]) for row in rows]) for path in london_faces(data, "neutral")]
    )
    return 1 + 9 * (means - means.min()) / np.ptp(means)


def speakers(data):
    """Their clips, and 1 for each whom the corpus lists as a woman, or else -1."""
    rows = read_rows(data / "speech" / "speakers.csv")
    sexes = np.array([1.0 if row["sex"] == "f" else -1.0 for row in rows])
    return [data / "speech" / f"{row['id']}.flac" for row in rows], sexes


def held_out(features, targets, components, people=None, folds=2, repeats=10):
    """Each fold's predictions and targets. Scaling, PCA and the ridge penalty come from the other folds."""
    people = np.arange(len(targets)) if people is None else people
    rng = np.random.default_rng(0)
    for _ in range(repeats):
        fold_of = rng.permutation(people.max() + 1)[people] % folds
        for test in (fold_of == fold for fold in range(folds)):
            reduction = fit_reduction(features[~test], components)
            ridge = fit_ridge(reduction.reduced, targets[~test], people[~test])
            yield ridge.predict(reduction.transform(features[test])), targets[test]


def error_and_correlation(folds):
    return np.mean(
        [(abs(guess - truth).mean(), np.corrcoef(guess, truth)[0, 1]) for guess, truth in folds], axis=0
    )


def accuracy(folds):
    return np.concatenate([np.sign(guess) == truth for guess, truth in folds]).mean()


def smiling_accuracy(neutral, smiling, **protocol):
    targets, people = np.repeat([-1.0, 1.0], len(neutral)), np.tile(np.arange(len(neutral)), 2)
    return accuracy(held_out(np.vstack((neutral, smiling)), targets, 250, people, **protocol))


def outfits(data):
    """Each photo's pixels, and the name of the garment at each pixel ("null" for the background)."""
    names = np.array([row["garment"] for row in read_rows(data / "outfits" / "garments.csv")], object)
    for photo in sorted((data / "outfits" / "photos").iterdir()):
        yield (
            read_pixels(photo),
            names[np.asarray(Image.open(data / "outfits" / "masks" / f"{photo.stem}.png"))],
        )


def placement(photos, pose):
    """Shares: of part centres on the person, of parts' area on them, and of centres on the wrong half."""
    on_person, area, wrong_half = [], [], []
    for pixels, garments in photos:
        body = locate_body(pixels, pose)
        for number, part in enumerate(body.parts()):
            x, y = np.round(part.centre).astype(int)
            inside = 0 <= y < garments.shape[0] and 0 <= x < garments.shape[1]
            garment = garments[y, x] if inside else "null"
            on_person.append(garment != "null")
            area.append((part.cut(garments) != "null").sum() / part.width**2)
            # The wrists, the lowest row of the trunk and the hips may rightly lie on either.
            if number not in (7, 8, 9, 18, 19, 20, 21):
                wrong_half.append(garment in (_LEGWEAR if number < UPPER_PARTS else _TOPS))
    return np.mean(on_person), np.mean(area), np.mean(wrong_half)
