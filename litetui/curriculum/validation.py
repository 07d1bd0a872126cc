"""The validation set: written apart from the curriculum, and never trained on."""

from functools import cache

import languages
from languages.record import Conditions
from languages.rewards import Task
from litetui.places import DATA
from litetui.scoring.task_files import read_tasks


@cache
def validation_tasks(language: str) -> list[Task]:
    path = DATA / "validation" / f"{language}.jsonl"
    return [*read_tasks(path, languages.find(language), Conditions()).values()]
