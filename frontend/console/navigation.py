"""The sections of a study's console, in the order of a study's life."""

from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse

from annotation.staff.models import Role


class Section(NamedTuple):
    heading: str
    label: str
    route: str
    role: Role = Role.RESEARCHER


SECTIONS = (
    Section("", "Overview", "console:study"),
    Section("Set up", "Instances", "console:instances"),
    Section("Set up", "From video", "curation:videos", Role.MANAGER),
    Section("Set up", "Settings", "console:settings", Role.MANAGER),
    Section("Set up", "Groups and questions", "console:groups", Role.MANAGER),
    Section("Set up", "Attributes", "console:attributes", Role.MANAGER),
    Section("Collect", "Recruit", "console:recruit", Role.MANAGER),
    Section("Collect", "Raters", "console:raters"),
    Section("Collect", "Labelling", "console:labelling"),
    Section("Collect", "Import", "console:import", Role.MANAGER),
    Section("Results", "Scores", "console:scores"),
    Section("Results", "Analyses", "results:analyses"),
    Section("Results", "Models", "models:versions"),
    Section("Results", "Exports", "results:exports"),
    Section("Manage", "Background work", "console:jobs"),
    Section("Manage", "Team", "console:team", Role.OWNER),
    Section("Manage", "Audit log", "console:log", Role.MANAGER),
)


@dataclass
class Entry:
    heading: str
    label: str
    url: str
    current: bool = False


def entries(slug: str, role: Role, path: str) -> list[Entry]:
    """The sections open to this role. A page belongs to the section whose address its own starts with."""
    found = [
        Entry(section.heading, section.label, reverse(section.route, args=[slug]))
        for section in SECTIONS
        if role.covers(section.role)
    ]
    within = (entry for entry in found if path.startswith(entry.url))
    max(within, key=lambda entry: len(entry.url), default=found[0]).current = True
    return found
