"""What the demo's simulated raters and annotators go by: each drawn person's appeal and attributes."""

from functools import cache

from annotation.simulation.raters import arbitrary_merit
from likewise.demo.people import Person, invent_people
from likewise.demo.taste import appeal


@cache
def cast() -> dict[str, Person]:
    return {person.name: person for person in invent_people()}


def merit(name: str, modality: str, group: str) -> float:
    person = cast().get(name)
    if person is None:
        return arbitrary_merit(name, modality, group)
    return appeal(person.attributes, person.charm, modality, group)


def attribute(name: str, attribute: str) -> str | None:
    return cast()[name].attributes.get(attribute) if name in cast() else None
