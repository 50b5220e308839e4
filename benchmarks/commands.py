"""Each command as a whole process on the embedded deployment, and then the slowest pages and API routes.

A study has six tasks, 15 rankings of each instance in each, and 5 labels of each of 14 attributes; 1,240
instances are the paper's size. Its media are mixtures of real faces, outfits and voices. A cell gives the
seconds on the clock, the seconds of processor, and the peak memory of the command's largest process.
"""

import argparse
import subprocess
import sys
from itertools import chain
from time import perf_counter

import numpy as np

from annotation.tasks import MODALITIES, TASKS
from benchmarks.deployments import installation, seed_studies, write_rankings
from benchmarks.mixtures import write_people
from exports.extras import EXTRAS
from likewise.demo.people import ATTRIBUTES
from tests.footage import write_audition
from tests.harness.console import first_administrator
from tests.harness.london import shared_data_folder
from tests.harness.studies import write_plain_study, write_study_file

SMALL, PAPER, TENFOLD = 40, 1240, 12_400
SLOWEST_PAGES = 6
# A child's peak memory starts at its parent's, so commands are started by a small process.
LAUNCHER = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def cell(seconds, processor, memory):
    return f"{seconds:.1f} s, {processor:.1f} s, {memory / 1e6:,.0f} MB"


def measured(site, *arguments):
    command = [sys.executable, "-S", "-c", LAUNCHER, *site.program, *map(str, arguments)]
    start = perf_counter()
    done = subprocess.run(command, env=site.environment, cwd=site.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return cell(perf_counter() - start, *map(float, done.stdout.split()))


def without_a_study():
    with installation("embedded") as site:
        video = write_audition(site.folder / "audition.mp4", shared_data_folder())
        yield "`--help`", measured(site, "--help")
        yield "`account`, on a new data folder", measured(site, "account")
        yield "`account`", measured(site, "account")
        yield "`extract`, 8 s of video", measured(site, "extract", video)
    with installation("embedded") as site:
        start = perf_counter()

        def so_far():
            family = site.family()
            processor = sum(sum(process.cpu_times()[:4]) for process in family)
            return cell(perf_counter() - start, processor, max(each.memory_info().rss for each in family))

        site.listen("demo", "--port", 0)
        yield "First `demo`, until it serves rankings, scores and labels", so_far()
        for title, finished in (
            ("both groups' models", "SELECT 1 FROM modeling_modelversion WHERE id = 2"),
            ("the evaluation", "SELECT 1 FROM modeling_evaluation WHERE finished_at IS NOT NULL"),
        ):
            site.wait_for_rows(finished)
            yield f"… until it shows {title}", so_far()
        site.kill()
        start = perf_counter()
        site.listen("demo", "--port", 0)
        yield "Second `demo`, until it serves", so_far()


def write_labels(file, size):
    """Five annotators, each of whom answers at random one time in five."""
    rng = np.random.default_rng(0)
    lines = ["item,attribute,rater,label"]
    for attribute, shares in (each for own in ATTRIBUTES.values() for each in own.items()):
        true = rng.choice(list(shares), size)
        for rater in range(5):
            given = np.where(rng.random(size) < 0.2, rng.choice(list(shares), size), true)
            lines += [f"{item},{attribute},{rater},{label}" for item, label in enumerate(given)]
    file.write_text("\n".join(lines))


def open_study(site, size, with_media):
    if not with_media:
        site.run("account")
        seed_studies(site, [size], MODALITIES)
        return
    write_people(shared_data_folder(), site.folder / "people", size)
    study_file = write_study_file(site.folder, "timed", "people", level_loudness=False)
    yield "`create`", measured(site, "create", study_file)
    yield "`create` again, with nothing new", measured(site, "create", study_file)


def with_a_study(site, size, with_media):
    yield from open_study(site, size, with_media)
    ((slug,),) = site.query("SELECT slug FROM annotation_study")
    write_rankings(site.folder / "rankings.csv", range(size), TASKS, raters=15)
    write_labels(site.folder / "labels.csv", size)
    commands = {
        "`score`": "score rankings.csv",
        "`score --intervals`": "score rankings.csv --intervals",
        "`consensus`": "consensus labels.csv",
        "`import rankings`": f"import rankings {slug} rankings.csv",
        "`import labels`": f"import labels {slug} labels.csv",
        "`export`, which scores and resamples": f"export {slug} export",
        "`export` again": f"export {slug} export",
    }
    if with_media:
        commands |= {
            "`predict`, which extracts features and trains": f"predict {slug} --face people/face/0.jpg",
            "`predict` again": f"predict {slug} --face people/face/0.jpg",
            "`evaluate`": f"evaluate {slug}",
            "`export` with every option": f"export {slug} all {' '.join(f'--{name}' for name in EXTRAS)}",
        }
    commands["`backup`"] = "backup backup.zip"
    for title, command in commands.items():
        yield title, measured(site, *command.split())
    with installation("embedded") as empty:
        yield "`restore`", measured(empty, "restore", site.folder / "backup.zip")
        yield from with_a_trial_study(empty, size)


def with_a_trial_study(site, size):
    site.run("create", write_plain_study(site.folder, "trial", size, trial=True))
    yield "`simulate`, one task", measured(site, "simulate", "trial")
    site.run("create", write_study_file(site.folder, "scored", "trial"))
    (site.folder / "scores.csv").write_text(
        "id,score\n" + "".join(f"{n},{1 + n % 10}\n" for n in range(size))
    )
    yield "`import scores`, one task", measured(site, "import", "scores", "scored", "scores.csv")


def pages(site):
    """Without workers, so that nothing else runs."""
    site.port = site.listen("web", "--port", 0)
    ((slug,),) = site.query("SELECT slug FROM annotation_study")
    with first_administrator(site) as console:
        visits = list(console.browse(slug))
    assert all(reply.status < 500 for _, reply, _ in visits), site.log.read_text()
    times = {path.replace(slug, "SLUG"): seconds for path, reply, seconds in visits if reply.status == 200}
    yield "Pages, files and API routes: the median", f"{1000 * np.median(list(times.values())):.0f} ms"
    for path in sorted(times, key=times.get, reverse=True)[:SLOWEST_PAGES]:
        yield f"`{path}`", f"{1000 * times[path]:,.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", help="only studies of these sizes")
    parser.add_argument("--media-up-to", type=int, default=SMALL, help="larger studies have no media")
    parser.add_argument("--full", action="store_true", help="all three sizes, with media")
    options = parser.parse_args()
    sizes = options.sizes or ([SMALL, PAPER, TENFOLD] if options.full else [SMALL, PAPER])
    if not options.sizes:
        print_table("Without a study", without_a_study())
    for size in sizes:
        with_media = options.full or size <= options.media_up_to
        with installation("embedded") as site:
            title = f"{size:,} instances{'' if with_media else ', without media'}"
            print_table(title, chain(with_a_study(site, size, with_media), pages(site)))


def print_table(title, rows):
    print(f"| {title} | Clock, processor, memory |\n| --- | --- |")
    for name, figures in rows:
        print(f"| {name} | {figures} |", flush=True)
    print()


if __name__ == "__main__":
    main()
