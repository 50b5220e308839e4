"""A job's progress, shown in a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from annotation.jobs.kinds import Progress


@contextmanager
def progress_bar(unit: str = "file") -> Iterator[Progress]:
    """One bar on standard error, started again for each new note. A log gets a line now and then."""
    pause = 0.2 if sys.stderr.isatty() else 5
    with tqdm(unit=f" {unit}s", leave=False, delay=pause, mininterval=pause, dynamic_ncols=True) as bar:

        def progress(done: int, total: int, note: str = "", /) -> None:
            if note != bar.desc:
                bar.n = bar.last_print_n = 0
                bar.set_description_str(note, refresh=False)
            bar.total = total
            bar.update(done - bar.n)

        yield progress
