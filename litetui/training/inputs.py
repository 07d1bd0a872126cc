"""What a user brings to a run. It is checked first, and the run keeps its own copy."""

import hashlib
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

import languages
from kit.text import excerpt
from languages.backtestlite import Costs, Market
from languages.record import Conditions, Language
from languages.rewards import Task
from languages.stratlite import Series
from litetui.candles.sample import sample_market
from litetui.errors import UserError
from litetui.files import display_name
from litetui.generation.prompt import MAX_SPEC_CHARACTERS
from litetui.json_lines import read_json_lines, text_field
from litetui.scoring.pools import style_of
from litetui.scoring.task_files import read_tasks, task_record
from litetui.training.attempts import Lesson

# A model writes at most about half of this.
_MAX_PROGRAM_CHARACTERS = 4000
_CANDLES = "candles.npz"


@dataclass(frozen=True)
class Inputs:
    # Each by language.
    tasks: Mapping[str, list[Task]] = field(default_factory=dict)
    corpus: Mapping[str, list[Lesson]] = field(default_factory=dict)
    market: Market | None = None

    @classmethod
    def read(
        cls,
        tasks: Mapping[str, str | Path],
        corpus: Mapping[str, str | Path],
        market: Market | None,
    ) -> Self:
        conditions = cls(market=market).conditions
        return cls(
            {name: _tasks(name, path, conditions) for name, path in tasks.items()},
            {name: _corpus(name, path, conditions) for name, path in corpus.items()},
            market,
        )

    @classmethod
    def kept_in(cls, folder: Path) -> Self:
        def of_kind(kind: str) -> dict[str, Path]:
            paths = {name: folder / f"{name}-{kind}.jsonl" for name in languages.NAMES}
            return {name: path for name, path in paths.items() if path.exists()}

        market = _unpacked(folder / _CANDLES) if (folder / _CANDLES).exists() else None
        return cls.read(of_kind("tasks"), of_kind("corpus"), market)

    @property
    def conditions(self) -> Conditions:
        """With the paper's costs, as `reward` and `eval` have."""
        market = self.market or sample_market()
        return Conditions(market=replace(market, costs=Costs.of_protocol(market.series)))

    def files(self) -> dict[str, bytes]:
        """What `kept_in` reads, by name."""
        files = {f"{n}-tasks.jsonl": _lines(map(task_record, t)) for n, t in self.tasks.items()}
        for name, lessons in self.corpus.items():
            records = ({"spec": spec, "source": source} for (_, spec), source in lessons)
            files[f"{name}-corpus.jsonl"] = _lines(records)
        return files | ({_CANDLES: _packed(self.market)} if self.market else {})


def digests(files: Mapping[str, bytes]) -> tuple[str, ...]:
    return tuple(f"{name} {hashlib.sha256(files[name]).hexdigest()[:16]}" for name in sorted(files))


def _tasks(name: str, path: str | Path, conditions: Conditions) -> list[Task]:
    tasks = [*read_tasks(path, languages.find(name), conditions).values()]
    for task in tasks:
        _require_teachable(task.spec, task.ref, f"{display_name(path)}, task {excerpt(task.id)}")
    return tasks


def _corpus(name: str, path: str | Path, conditions: Conditions) -> list[Lesson]:
    language, lessons = languages.find(name), []
    for place, record in read_json_lines(path):
        style = style_of(record, place)
        spec = text_field(record, "spec", place, style and _request_for(style, language))
        source = text_field(record, "source", place).strip()
        if not spec.strip():
            raise UserError(f'{place} needs a "spec" or a "style"')
        _require_teachable(spec, source, place)
        if error := language.examine(source, conditions).error:
            raise UserError(f"{place}: its program fails ({error.code}: {error.message})")
        lessons.append(((name, spec), source))
    if not lessons:
        raise UserError(f"{display_name(path)} holds no programs")
    return lessons


def _request_for(style: str, language: Language) -> str:
    """One of ours, by its number or the start of its name, or else a new one."""
    for number, ours in enumerate(language.rewards.styles):
        if style == str(number) or ours.name.startswith(style):
            return ours.spec
    return f"Write any {style} program."


def _require_teachable(spec: str, source: str, place: str) -> None:
    limits = ("spec", spec, MAX_SPEC_CHARACTERS), ("program", source, _MAX_PROGRAM_CHARACTERS)
    for what, text, most in limits:
        if not 0 < len(text.strip()) <= most:
            raise UserError(f"{place}: its {what} must have from 1 to {most:,} characters")


def _lines(records: Iterable[Mapping[str, object]]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def _packed(market: Market) -> bytes:
    about = json.dumps([market.name, market.price_decimals, market.volume_decimals])
    np.savez(content := io.BytesIO(), fields=market.series.fields, about=about)
    return content.getvalue()


def _unpacked(path: Path) -> Market:
    with np.load(path, allow_pickle=False) as stored:
        name, *decimals = json.loads(str(stored["about"]))
        return Market(name, Series(stored["fields"]), Costs(), *decimals)
