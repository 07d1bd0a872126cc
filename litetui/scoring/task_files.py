"""Task files: JSON Lines of `id`, `spec` and `ref`, and perhaps `tier` and `script`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kit.text import excerpt
from languages.applite.script import read_script, script_of
from languages.record import Conditions, Language
from languages.rewards import BadTask, Task
from litetui.errors import UserError
from litetui.files import display_name
from litetui.json_lines import read_json_lines, text_field


def read_specs(path: str | Path) -> dict[str, str]:
    """Each spec by its id. Nothing else of a task is read, so nothing else can reach a model."""
    return {name: text_field(record, "spec", place) for name, place, record in _records(path)}


def read_tasks(path: str | Path, language: Language, conditions: Conditions) -> dict[str, Task]:
    """By id. A task that cannot judge, such as one whose own `ref` fails, is refused."""
    tasks = {}
    for name, place, record in _records(path):
        spec, ref = text_field(record, "spec", place, ""), text_field(record, "ref", place)
        tier = text_field(record, "tier", place, "").strip().lower() or None
        try:
            tasks[name] = task_with(name, spec, ref, tier, record.get("script"))
            language.rewards.grader(tasks[name], conditions)
        except BadTask as error:
            raise UserError(f"{place}: task {excerpt(name)} is refused: {error}") from None
    return tasks


def task_with(name: str, spec: str, ref: str, tier: str | None, script: object) -> Task:
    """`script` is None, a list of steps, or text in either form."""
    if script is None:
        return Task(name, spec, ref, tier)
    steps = read_script(script) if isinstance(script, str) else script_of(script)
    return Task(name, spec, ref, tier, steps)


def task_record(task: Task) -> dict[str, object]:
    record: dict[str, object] = {"id": task.id, "spec": task.spec, "ref": task.ref}
    optional = {"tier": task.tier, "script": [step.record() for step in task.script]}
    return record | {key: value for key, value in optional.items() if value}


def _records(path: str | Path) -> Iterator[tuple[str, str, dict[str, Any]]]:
    seen = set()
    for place, record in read_json_lines(path):
        name = text_field(record, "id", place)
        if name in seen:
            raise UserError(f"{place}: an earlier task already has the id {excerpt(name)}")
        seen.add(name)
        yield name, place, record
    if not seen:
        raise UserError(f"{display_name(path)} holds no tasks")
