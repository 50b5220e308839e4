"""Reading and writing study.toml, which docs/study-file.md describes."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from annotation.errors import Refusal
from annotation.intake.sections import read_fields, sections, unknown_keys
from annotation.models import Group, Study
from annotation.readers import limits
from annotation.readers.text import read_text
from annotation.studies import SETTINGS
from annotation.tasks import TASKS

_NO_SLUG = 'slug is missing. Give the study a short name, such as: slug = "beauty"'
_NO_INSTANCES = 'instances is missing. Name a manifest, a folder or a zip: instances = "instances.csv"'
_BACKSLASHES = " Write Windows paths with / or in 'single quotes'."
_ATTEST = (
    "Confirm that the people shown are adults and that you may use the material: adults_with_rights = true"
)
_GROUP_FIELDS = ("name", "max_raters", "batches_per_rater")


@dataclass
class StudyFile:
    """What is valid in a study file, and the problems with the rest."""

    slug: str = ""
    instances: Path | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    groups: list[dict[str, Any]] = field(default_factory=list)
    sections: dict[str, Any] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def read_study_file(path: Path) -> StudyFile:
    table = _parsed(path)
    problems = unknown_keys(table, ("slug", "instances", "groups", *SETTINGS, *sections()))
    if "slug" not in table:
        problems.append(_NO_SLUG)
    settings = read_fields(Study, ("slug", *SETTINGS), table, problems)
    if not table.get("adults_with_rights"):
        problems.append(_ATTEST)
    if "tasks" in settings:
        settings["tasks"] = _tasks(settings["tasks"], problems)
    read = StudyFile(settings.pop("slug", ""), settings=settings)
    read.groups = _groups(table.get("groups", []), problems)
    if "instances" in table:
        read.instances = _instances(table["instances"], path.parent, problems)
    elif not Study.objects.filter(slug=read.slug).exists():
        problems.append(_NO_INSTANCES)
    for key, section in sections().items():
        try:
            if key in table:
                read.sections[key] = section.read(table[key], path.parent)
        except Refusal as refusal:
            problems += [f"{key}: {problem}" for problem in refusal.problems or [refusal.message]]
    read.problems = [f"{path.name}: {problem}" for problem in problems]
    return read


def write_study_file(study: Study, instances: str = "instances.csv") -> str:
    """The study's design. With the same media, `likewise create` makes the same study from it."""
    table: dict[str, Any] = {"slug": study.slug, "instances": instances}
    table |= {name: value for name in SETTINGS if (value := getattr(study, name)) not in (None, "", [])}
    groups = [
        {name: value for name in _GROUP_FIELDS if (value := getattr(group, name)) is not None}
        for group in study.groups.all()
    ]
    table["groups"] = (
        groups if any(len(group) > 1 for group in groups) else [group["name"] for group in groups]
    )
    table |= {
        key: value for key, section in sections().items() if (value := section.write(study)) is not None
    }
    return tomli_w.dumps(table, multiline_strings=True)


def _parsed(path: Path) -> dict[str, Any]:
    text = read_text(path, limits.STUDY_FILE_BYTES)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = _BACKSLASHES if "\\" in str(error) or "hex" in str(error) else ""
        if re.search("=[ \\[]*[\u201c\u201d\u2018\u00a0]", text):
            hint = ' Type straight "quotes" and plain spaces, not those of a word processor.'
        raise Refusal(f"{path.name} is not valid TOML: {error}.{hint}") from error


def _tasks(given: list[Any], problems: list[str]) -> list[str]:
    wanted = [str(task).strip().upper() for task in given]
    problems += [f"tasks: “{task}” is none of {', '.join(TASKS)}." for task in wanted if task not in TASKS]
    return [task for task in TASKS if task in wanted]


def _groups(given: Any, problems: list[str]) -> list[dict[str, Any]]:
    if not isinstance(given, list):
        problems.append('groups must be a list, such as ["eastern", "western"].')
        return []
    groups: dict[str, dict[str, Any]] = {}
    for entry in given:
        table = entry if isinstance(entry, dict) else {"name": entry}
        own = unknown_keys(table, _GROUP_FIELDS) + ([] if "name" in table else ["name is missing."])
        group = read_fields(Group, _GROUP_FIELDS, table, own)
        if "name" in group and groups.setdefault(group["name"].casefold(), group) is not group:
            own.append(f"“{group['name']}” is there twice.")
        problems += [f"groups: {problem}" for problem in own]
    return list(groups.values())


def _instances(given: Any, folder: Path, problems: list[str]) -> Path | None:
    if not isinstance(given, str) or not given.strip() or "\0" in given:
        problems.append("instances must be the path of a manifest, a folder or a zip, in quotes.")
        return None
    if any(character < " " for character in given):
        problems.append(f"instances: a backslash was read as the start of a special character.{_BACKSLASHES}")
        return None
    path = folder / os.path.expanduser(given.strip().replace("\\", "/"))  # noqa: PTH111 (never raises)
    if not path.exists():
        problems.append(
            f"instances: there is no “{given}” ({path})."
            " To change only the design of an existing study, leave this key out."
        )
        return None
    return path
