"""What goes into a batch, and which task comes when.

Pure policy: `annotation.batches` does the locking and `annotation.coverage` the storage.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple


class Candidate(NamedTuple):
    """An instance that the rater has not yet seen in this task."""

    instance: int
    taken: int
    late: bool
    positions: bytes = b""


class Choice(NamedTuple):
    """`anchoring` is how many cards are on the smaller side of a bridge, or 0 for an ordinary batch."""

    cards: list[Candidate]
    anchoring: int


def lookahead(batch_size: int) -> int:
    """How many of the least covered candidates, of the late and of the others, `choose` needs to see."""
    return batch_size + 2


def choose(
    unseen: Sequence[Candidate], batch_size: int, quota: int, late_share: float | None = None
) -> Choice | None:
    """The least covered instances, or None if no batch of these would help.

    Ties keep the order of `unseen`, so the caller shuffles. While late instances still need anchors,
    give their share of all that the rater has not seen. The batch is then a bridge: it mixes the two
    sides in about that proportion, even beyond the quota, so that the rater runs out of neither.
    """
    neediest = sorted(unseen, key=lambda candidate: candidate.taken)
    size = min(batch_size, len(neediest))
    if size < 2:
        return None
    # A single instance left over could never be ranked by this rater.
    if len(neediest) == size + 1 and size > 2 and neediest[-1].taken < quota:
        size -= 1
    late = [candidate for candidate in neediest if candidate.late]
    anchors = [candidate for candidate in neediest if not candidate.late]
    if late_share is not None and late and anchors:
        least = smaller_side(size)
        seats = min(max(round(size * late_share), least), size - least)
        late = late[: max(seats, size - len(anchors))]
        anchors = anchors[: size - len(late)]
        return Choice(late + anchors, min(len(late), len(anchors)))
    return Choice(neediest[:size], 0) if neediest[0].taken < quota else None


def smaller_side(batch_size: int) -> int:
    """The fewest cards of a bridge for either side. Fewer would spend many batches on few instances."""
    return max(1, round(0.3 * batch_size))


def anchoring_needed(late: int, anchors: int, raters: int) -> int:
    """Enough for each instance of the smaller side to meet the other side before `raters` raters."""
    return raters * min(late, anchors)


def task_order(tasks: Sequence[str], turn: int) -> list[str]:
    """The blocks of the rater who is number `turn` in their group.

    Fewer modalities come first, so that a face is not recalled from a voice. Within a stage, raters
    take turns through a balanced Latin square: each task comes in each place, and after each
    other task, equally often.
    """
    order: list[str] = []
    for modalities in sorted({len(task) for task in tasks}):
        stage = [task for task in tasks if len(task) == modalities]
        order += [stage[index] for index in _williams_row(len(stage), turn)]
    return order


def _williams_row(size: int, turn: int) -> list[int]:
    row = [((step + 1) // 2 * (1 if step % 2 else -1) + turn) % size for step in range(size)]
    return row[::-1] if size % 2 and turn // size % 2 else row


def loose_instances(instances: Iterable[int], rankings: Iterable[Sequence[int]]) -> list[int]:
    """The instances that the rankings do not join to the largest set. Stops reading once all are joined."""
    parent = {instance: instance for instance in instances}

    def root(instance: int) -> int:
        while parent[instance] != instance:
            parent[instance] = parent[parent[instance]]
            instance = parent[instance]
        return instance

    merges = count(1)
    for ranking in rankings:
        roots = {root(instance) for instance in ranking if instance in parent}
        kept = roots.pop() if roots else 0
        for other in roots:
            parent[other] = kept
            if next(merges) == len(parent) - 1:
                return []
    sizes = Counter(map(root, parent))
    largest = max(sizes, key=sizes.__getitem__, default=None)
    return [instance for instance in parent if root(instance) != largest]
