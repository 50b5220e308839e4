"""The file name endings that are taken for pictures and sound."""

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".avif", ".tif", ".tiff"}
    | {".heic", ".heif", ".hif", ".bmp", ".gif"}
)
SOUND_SUFFIXES_IN_CORE = frozenset({".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".aif", ".aiff"})
SOUND_SUFFIXES = SOUND_SUFFIXES_IN_CORE.union(
    {".m4a", ".aac", ".caf", ".webm", ".weba", ".mp4", ".mov", ".wma", ".amr", ".3gp"}
)
SUFFIXES = {"face": PICTURE_SUFFIXES, "dressing": PICTURE_SUFFIXES, "voice": SOUND_SUFFIXES}
