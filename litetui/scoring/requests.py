"""What a pool is asked for: each task's spec, or else each style's."""

from languages.record import Language
from litetui.errors import UserError
from litetui.scoring.task_files import read_specs


def pool_requests(language: Language, tasks: str | None) -> list[tuple[dict[str, str], str]]:
    """For each request, the fields that its samples will carry, and its spec."""
    if tasks is not None:
        return [({"id": name}, spec) for name, spec in read_specs(tasks).items()]
    if not (styles := language.rewards.styles):
        raise UserError(f"{language.name} has no styles to sample: give --tasks")
    return [({"id": style.name, "style": style.name}, style.spec) for style in styles]


def numbered(fields: dict[str, str], number: int) -> dict[str, str]:
    """A task's samples all repeat its id, and a style's each get their own."""
    return fields | {"id": f"{fields['id']}-{number}"} if "style" in fields else fields
