"""A data folder from each version, which every later version must open whole.

`python -m tests.data_folders.making` writes this version's. Each archive holds the folder as `data/`, and
as `export/` what its own version exported from it. Never remake that of a released version.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
SLUG = "kept"
# Made up, so that tests can act as the people in the folder.
RATER_TOKEN, STAFF_TOKEN = "a-test-rater", "likewise_a-test-administrator"


def archive_of(version):
    return FOLDER / f"{version}.zip"
