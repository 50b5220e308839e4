"""Modalities, and the tasks that show them together."""

MODALITIES = ("face", "dressing", "voice")
TASKS: dict[str, tuple[str, ...]] = {
    "F": ("face",),
    "D": ("dressing",),
    "V": ("voice",),
    "FD": ("face", "dressing"),
    "FV": ("face", "voice"),
    "FDV": ("face", "dressing", "voice"),
}
TASK_NAMES = {
    "F": "Face",
    "D": "Dressing",
    "V": "Voice",
    "FD": "Face and dressing",
    "FV": "Face and voice",
    "FDV": "Face, dressing and voice",
}
