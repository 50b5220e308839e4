"""Any number of different faces, outfits and voices, each a mixture of two real ones."""

from itertools import combinations, cycle

import numpy as np
import soundfile
from PIL import Image, ImageEnhance


def write_people(shared_data, folder, count):
    rng = np.random.default_rng(0)

    def pairs(things):
        return cycle(rng.permutation(list(combinations(range(len(things)), 2))))

    def pictures(pattern, size):
        sources = [Image.open(file).convert("RGB").resize(size) for file in sorted(shared_data.glob(pattern))]
        for first, second in pairs(sources):
            mixed = Image.blend(sources[first], sources[second], rng.uniform(0.1, 0.5))
            yield ImageEnhance.Brightness(mixed).enhance(rng.uniform(0.8, 1.1))

    def voices():
        sources = [soundfile.read(file) for file in sorted(shared_data.glob("speech/*.flac"))]
        for first, second in pairs(sources):
            (start, rate), (end, _) = sources[first], sources[second]
            cut = rng.uniform(0.3, 0.7)
            yield np.concatenate([start[: int(cut * len(start))], end[int(cut * len(end)) :]]), rate

    for modality in ("face", "dressing", "voice"):
        (folder / modality).mkdir(parents=True)
    faces, outfits = pictures("london/*/*.jpg", (600, 600)), pictures("outfits/photos/*.jpg", (550, 820))
    for number, face, outfit, voice in zip(range(count), faces, outfits, voices(), strict=False):
        face.save(folder / "face" / f"{number}.jpg", quality=90)
        outfit.save(folder / "dressing" / f"{number}.jpg", quality=90)
        soundfile.write(folder / "voice" / f"{number}.wav", *voice)
