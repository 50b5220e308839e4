"""What is too large to take in. docs/files.md states the same figures."""

from pathlib import Path

from annotation.errors import Refusal

MB = 1_000_000

TABLE_BYTES = 500 * MB
TABLE_ROWS = 5_000_000
SHEET_CELLS = 50_000_000
STUDY_FILE_BYTES = 2 * MB
PICTURE_BYTES = 250 * MB
PICTURE_PIXELS = 120_000_000
SOUND_BYTES = 1_000 * MB
SOUND_SECONDS = 30 * 60
ARCHIVE_UNPACKED_BYTES = 20_000 * MB
ARCHIVE_MEMBER_BYTES = 1_000 * MB
ARCHIVE_FILES = 200_000
VIDEO_BYTES = 50_000 * MB
VIDEO_SECONDS = 12 * 60 * 60
VIDEO_PIXELS = 8192 * 4320


def check_size(path: Path, limit: int) -> None:
    """Refuse a file that is absent or over `limit` bytes, without reading it."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise Refusal(f"{path} cannot be opened: {error.strerror}.") from error
    if path.is_dir():
        raise Refusal(f"“{path}” is a folder, where a file was expected.")
    if size > limit:
        raise Refusal(f"{path.name} holds {size / MB:,.0f} MB; the limit is {limit / MB:,.0f} MB.")
