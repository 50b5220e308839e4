"""What goes into a batch, and which task comes when.

Pure policy: `annotation.batches` does the locking and `annotation.coverage` the storage.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from math import ceil
from typing import NamedTuple


class Candidate(NamedTuple):
    """An instance that the rater has not yet seen in this task."""

    instance: int
    taken: int
    late: bool
    positions: bytes = b""


class Choice(NamedTuple):
    cards: list[Candidate]
    bridge: bool


def lookahead(batch_size: int) -> int:
    """How many of the least covered candidates, of the late and of the others, `choose` needs to see."""
    return batch_size + 2


def choose(unseen: Sequence[Candidate], batch_size: int, quota: int, bridge_due: bool) -> Choice | None:
    """The least covered instances, or None if no batch of these would help.

    Ties keep the order of `unseen`, so the caller shuffles. While a bridge is due, late instances
    get half the batch and anchors the rest, even beyond the quota.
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
    if bridge_due and late and anchors:
        late = late[: max(size // 2, size - len(anchors))]
        return Choice(late + anchors[: size - len(late)], bridge=True)
    return Choice(neediest[:size], bridge=False) if neediest[0].taken < quota else None


def bridges_needed(late: int, anchors: int, batch_size: int, raters: int) -> int:
    """Enough bridges for each instance of the smaller side to meet the other side before `raters` raters."""
    return raters * ceil(min(late, anchors) / (batch_size // 2))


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
