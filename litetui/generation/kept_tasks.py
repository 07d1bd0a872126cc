"""Specs and programs that the user has approved, kept as a task file for later training."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from filelock import FileLock

from kit import DiagnosticError, fnv1a64
from languages.applite.exploring import write_script
from languages.applite.script import Step
from languages.record import Conditions, Language
from languages.rewards import BadTask, Task
from litetui.errors import UserError
from litetui.files import write_text
from litetui.json_lines import read_json_lines
from litetui.places import home
from litetui.scoring.task_files import task_record

FORMAT = 1


def kept_tasks_path(language: str) -> Path:
    return home() / "tasks" / f"{language}.jsonl"


def keep_task(language: Language, spec: str, source: str, script: Sequence[Step] = ()) -> Path:
    """Keeping a spec again replaces its program. An app with no script gets one from its walk."""
    name = f"kept-{fnv1a64(spec.encode(errors='replace')):016x}"
    try:
        if language.name == "applite" and not script:
            script = write_script(source, Random(spec))
        task = Task(name, spec, source, script=script)
        language.rewards.grader(task, Conditions())
    except (BadTask, DiagnosticError) as error:
        raise UserError(f"this cannot be a task: {error}") from error
    path = kept_tasks_path(language.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        records = (
            [each for _, each in read_json_lines(path) if each.get("id") != name]
            if path.exists()
            else []
        )
        records.append(task_record(task) | {"format": FORMAT})
        write_text(path, "".join(json.dumps(each) + "\n" for each in records))
    return path
