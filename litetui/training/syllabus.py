"""What one pass teaches next. A family comes back sooner the worse its last example went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from litetui.curriculum.families import Family
from litetui.curriculum.tasks import draw_from
from litetui.training.attempts import Lesson

# The least and the most that a loss can do to a family's share.
_LEAST, _MOST = 0.25, 2.5
# The usual loss is that of about this many recent examples.
_REMEMBERED = 100


@dataclass(frozen=True)
class Material:
    """Every one of `lessons`, among `draws` fresh examples of `families`."""

    lessons: Sequence[Lesson]
    families: Sequence[Family] = ()
    draws: int = 0


@dataclass
class Bookmark:
    """All that a resumed pass needs, as plain JSON values."""

    # When each family is next due. One of weight 1 and the usual loss waits for 1.
    due: list[float]
    usual_loss: float = 0.0
    taught: list[Lesson] = field(default_factory=list)


class Syllabus:
    def __init__(self, material: Material, lessons_per_step: int, random: Random) -> None:
        self._families, self._size = material.families, lessons_per_step
        self._order: list[Lesson | None] = [*material.lessons, *[None] * material.draws]
        random.shuffle(self._order)
        self._seed, self.steps = random.random(), -(-len(self._order) // lessons_per_step)
        self.bookmark = Bookmark([random.random() / each.weight for each in self._families])
        # The family that each lesson of the latest batch was drawn from, by their places.
        self._drawn: dict[int, int] = {}

    def next_batch(self) -> list[Lesson]:
        first = len(self.bookmark.taught)
        random, self._drawn = Random(f"{self._seed}/{first}"), {}
        planned = self._order[first : first + self._size]
        batch = [lesson or self._draw(place, random) for place, lesson in enumerate(planned)]
        self.bookmark.taught += batch
        return batch

    def note(self, losses: Sequence[float]) -> None:
        """Takes the loss per token of each lesson of the latest batch."""
        mark = self.bookmark
        for place, number in self._drawn.items():
            mark.usual_loss += (losses[place] - mark.usual_loss) / min(
                len(mark.taught), _REMEMBERED
            )
            need = min(max(losses[place] / (mark.usual_loss or 1), _LEAST), _MOST)
            mark.due[number] += (1 / need - 1) / self._families[number].weight

    def _draw(self, place: int, random: Random) -> Lesson:
        due = self.bookmark.due
        while True:
            number = self._drawn[place] = due.index(min(due))
            due[number] += 1 / self._families[number].weight
            if example := draw_from(self._families[number], random):
                return (example.language, example.spec), example.program
