"""Fills the disk under each deployment while raters work. The disk is a small tmpfs, so this needs root."""

import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Event

from tests.harness.fieldwork import Fieldwork
from tests.harness.servers import Postgres, Redis
from tests.harness.site import Site
from tests.harness.studies import assert_scored_as_by_a_fresh_fit, assert_whole, write_plain_study
from tests.harness.waiting import wait_for

DISK_MB = 160


@contextmanager
def filled(disk):
    """Whatever room the site frees meanwhile is taken too."""
    with (disk / "filler").open("wb", buffering=0) as filler:

        def fill():
            with suppress(OSError):
                while True:
                    filler.write(bytes(2**16))

        def keep_filling():
            while not stop.wait(0.05):
                fill()

        fill()
        with ThreadPoolExecutor(1) as thread:
            stop = Event()
            thread.submit(keep_filling)
            try:
                yield
            finally:
                stop.set()
    (disk / "filler").unlink()


def check_backups(site, disk):
    refusal = site.run("backup", disk / "backup.zip", check=False).stderr
    assert "Error: " in refusal and "Traceback" not in refusal, refusal
    assert not list(disk.glob("*backup*"))
    # PostgreSQL may not even let a new client in.
    if "DATABASE_URL" not in site.environment:
        assert "No space left" in refusal, refusal
        site.run("backup", "elsewhere.zip", check=False)
        assert (site.folder / "elsewhere.zip").exists()


def check(site, disk):
    code = site.create(write_plain_study(site.folder, "full", 250, batch_size=2, raters_per_instance=4))
    with Fieldwork(site.serve().port, code, 4) as fieldwork:
        fieldwork.answer(8)
        with filled(disk):
            check_backups(site, disk)
            # A database goes on for as long as its files have room inside them.
            while not fieldwork.setbacks():
                fieldwork.allow(1)
                wait_for(lambda: fieldwork.setbacks() or fieldwork.answers() == fieldwork.allowed, "a reply")
            time.sleep(8)  # for the scheduler and the workers to run into it too
    site.wait_until_scored()
    export = site.export("full")
    assert_whole(export, fieldwork.raters, quota=4)
    assert_scored_as_by_a_fresh_fit(site, export)
    return f"{fieldwork.setbacks()} requests were turned away, no answer was lost, and the scores caught up."


def main():
    for scaled_out in (False, True):
        with ExitStack() as stack:
            disk, folder = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in range(2))
            subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m", "tmpfs", disk], check=True)
            stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
            variables = {"LIKEWISE_DATA": str(disk / "data")}
            if scaled_out:
                variables["DATABASE_URL"] = stack.enter_context(Postgres(parent=disk)).new_database()
                variables["REDIS_URL"] = stack.enter_context(Redis()).url
            outcome = check(stack.enter_context(Site(folder, **variables)), disk)
        print("Scaled out:" if scaled_out else "Embedded:", outcome, flush=True)


if __name__ == "__main__":
    main()
