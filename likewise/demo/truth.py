"""What simulated raters go by in the demo: the appeal that each drawn person's attributes give them."""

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
