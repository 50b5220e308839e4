"""What an export can hold beyond its CSV, PrefLib and descriptive files."""

from collections.abc import Collection
from importlib.util import find_spec

from annotation.errors import Refusal

EXTRAS = {
    "xlsx": "One Excel workbook with all the tables",
    "parquet": "Each table as Parquet",
    "report": "The report and its figures; trains the models first",
    "media": "The pictures and voices, as raters got them",
    "features": "The features of each picture and voice",
    "predictions": "The models' predictions for the instances",
}
# Chosen at first in the console and the API, where nobody waits for it. It is by far the slowest format.
USUAL = ("xlsx",)
NO_PARQUET = "Parquet needs an extra. Install it with: pip install 'likewise[parquet]'"


def has_parquet() -> bool:
    return find_spec("pyarrow") is not None


def check_extras(extras: Collection[str]) -> None:
    if unknown := sorted(set(extras) - set(EXTRAS)):
        raise Refusal(f"An export cannot hold “{unknown[0]}”. Choose from {', '.join(EXTRAS)}.")
    if "parquet" in extras and not has_parquet():
        raise Refusal(NO_PARQUET)
