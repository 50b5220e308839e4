"""The file name endings that are taken for pictures, sound and video."""

PICTURE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".avif", ".tif", ".tiff", ".heic", ".heif", ".bmp", ".gif"}
)
SOUND_SUFFIXES_IN_CORE = frozenset({".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".aif", ".aiff"})
SOUND_SUFFIXES = SOUND_SUFFIXES_IN_CORE | {".m4a", ".aac", ".webm", ".weba", ".mp4", ".wma", ".amr", ".3gp"}
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".mpeg", ".wmv", ".flv"}
)
SUFFIXES = {"face": PICTURE_SUFFIXES, "dressing": PICTURE_SUFFIXES, "voice": SOUND_SUFFIXES}
