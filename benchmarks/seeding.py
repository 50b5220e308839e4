"""Run by `deployments.seed_studies`, in the environment of the installation to fill."""

import sys
from uuid import uuid4

from likewise import startup

if __name__ == "__main__":
    startup.load_django()
    from annotation.studies import join_link
    from tests.factories import make_study

    for size in sys.argv[2:]:
        study = make_study(int(size), sys.argv[1].split(","), slug=uuid4().hex, level_loudness=False)
        print(join_link(study).code)
