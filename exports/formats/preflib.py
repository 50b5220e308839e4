"""The rankings that count, as one PrefLib file for each group and task; see preflib.org/format."""

import shutil
from pathlib import Path
from tempfile import TemporaryFile

from django.db.models import Count
from django.utils.text import slugify

from annotation import wording
from annotation.models import Ranking
from exports.moment import Moment
from scoring.results import PoolScores


def write_preflib(folder: Path, moment: Moment) -> None:
    for number, scores in enumerate((each for each in moment.scored if not each.imported), start=1):
        pool = scores.pool
        group = slugify(pool.group.name, allow_unicode=True)[:40]
        (folder / "preflib").mkdir(exist_ok=True)
        _write_pool(folder / "preflib" / f"{number:02}-{group}-{pool.task}", moment, scores)


def _write_pool(stem: Path, moment: Moment, scores: PoolScores) -> None:
    pool = scores.pool
    numbers = {pk: number for number, pk in enumerate(sorted(scores.table["instance"].tolist()), start=1)}
    counted = Ranking.objects.filter(batch__pool=pool, batch__rater__excluded=False)
    # The format wants equal orders merged. The database does that on disk.
    merged = counted.values_list("order").annotate(voters=Count("*")).order_by("-voters", "order")
    voters, orders, complete = 0, 0, True
    with TemporaryFile("w+", encoding="utf-8", dir=stem.parent) as body:
        for order, count in merged.iterator():
            if len(order) > 1:
                body.write(f"{count}: {','.join([str(numbers[pk]) for pk in order])}\n")
                voters, orders = voters + count, orders + 1
                complete &= len(order) == len(numbers)
        path = stem.with_suffix(".soc" if complete else ".soi")
        header = {
            "FILE NAME": path.name,
            "TITLE": f"{moment.study.name}: {pool.get_task_display()}, group {pool.group.name}",
            "DESCRIPTION": f"{wording.question(moment.study)} Each voter is one batch of an included rater.",
            "DATA TYPE": path.suffix[1:],
            "MODIFICATION TYPE": "synthetic" if moment.study.generated else "original",
            "RELATES TO": "",
            "RELATED FILES": "",
            "PUBLICATION DATE": moment.taken_at.date(),
            "MODIFICATION DATE": moment.taken_at.date(),
            "NUMBER ALTERNATIVES": len(numbers),
            "NUMBER VOTERS": voters,
            "NUMBER UNIQUE ORDERS": orders,
            **{f"ALTERNATIVE NAME {number}": moment.names[pk] for pk, number in numbers.items()},
        }
        with path.open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(
                f"# {key}: {' '.join(str(text).splitlines())}\n" for key, text in header.items()
            )
            body.seek(0)
            shutil.copyfileobj(body, stream)
