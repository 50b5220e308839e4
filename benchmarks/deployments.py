"""Running installations to measure, with durable commits as in production."""

import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path

import numpy as np

from tests.harness.servers import Postgres, Redis
from tests.harness.site import Site

DEPLOYMENTS = ("embedded", "scaled out")


@contextmanager
def installation(deployment):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="likewise-bench-")))
        redis, servers = None, {}
        if deployment != "embedded":
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        site = stack.enter_context(Site(folder, **servers))
        site.redis = redis
        yield site


def serve(site):
    """`likewise serve` as it comes, or on PostgreSQL and Redis with the compose file's two web processes."""
    return site.serve("--processes", 2) if "DATABASE_URL" in site.environment else site.serve()


@contextmanager
def serving(deployment):
    with installation(deployment) as site:
        yield serve(site)


def seed_studies(site, sizes, modalities=("face",)):
    """Open a study of each size, with stand-ins for media. Returns their join codes."""
    command = [sys.executable, "-m", "benchmarks.seeding", ",".join(modalities), *map(str, sizes)]
    return subprocess.check_output(command, env=site.environment, text=True).split()


def import_rankings(site, slug, names, tasks, raters):
    write_rankings(site.folder / "rankings.csv", names, tasks, raters)
    site.run("import", "rankings", slug, "rankings.csv")


def write_rankings(file, names, tasks, raters):
    """Simulated raters who each rank every instance once in each task, with noise as large as the signal."""
    random = np.random.default_rng(0)
    merits = random.normal(size=len(names))
    lines = ["batch,rater,task,item,rank"]
    for task, rater in product(tasks, range(raters)):
        opinions = merits + random.normal(size=len(names))
        for number, batch in enumerate(np.array_split(random.permutation(len(names)), len(names) // 10)):
            order = enumerate(batch[np.argsort(-opinions[batch])], start=1)
            lines += [f"{task}-{rater}-{number},{rater},{task},{names[item]},{rank}" for rank, item in order]
    file.write_text("\n".join(lines))
