"""Sums scored samples into the figures of a pool."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from languages.record import RUNGS
from litetui.scoring.rates import rate_of
from litetui.scoring.scorer import Scored, Scorer
from litetui.scoring.task_figures import TaskTally

_COMMONEST_REASONS = 5
_PARTICULARS = re.compile(r"^(step \d+, .*?: )?(line \d+: )?|\d[\d,]*(?![\d:])")


@dataclass
class Corpus:
    keys: set[str]
    shapes: set[str]


@dataclass
class Tally:
    """Of a whole pool, or of one style's part of it."""

    ladder: Counter[str] = field(default_factory=Counter)
    # By key, whether any sample with that key is `ok`.
    keys: defaultdict[str, bool] = field(default_factory=lambda: defaultdict(bool))
    shapes: defaultdict[str, bool] = field(default_factory=lambda: defaultdict(bool))
    fuel: list[int] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, record: Mapping[str, Any], corpus: Corpus | None = None) -> None:
        is_ok, counts = record["class"] == "ok", self.counts
        self.ladder[record["class"]] += 1
        self.keys[record["nkey"]] |= is_ok
        self.shapes[record["shape"]] |= is_ok
        counts["heldout_ok"] += record.get("heldout_class") == "ok"
        counts["style_checked"] += "on_style" in record
        counts["on_style"] += record.get("on_style", False)
        if is_ok:
            self.fuel.append(record["fuel"])
            counts["losing"] += record.get("train_pnl", 0) < 0
        if is_ok and corpus:
            counts["novel_ok"] += record["nkey"] not in corpus.keys
            counts["novel_shape_ok"] += record["shape"] not in corpus.shapes

    def figures(self, *, has_held_out: bool = False, has_corpus: bool = False) -> dict[str, Any]:
        samples, ok, counts = self.ladder.total(), self.ladder["ok"], self.counts
        compiled, fuel = samples - self.ladder["compile"], self.fuel
        figures: dict[str, Any] = {
            "samples": samples,
            "ladder": {rung: self.ladder[rung] for rung in RUNGS},
            "compile_rate": rate_of(compiled, samples).rate,
            "ok_rate": rate_of(ok, samples)._asdict(),
            "fuel": None,
            "distinct_keys": len(self.keys),
            "distinct_shapes": len(self.shapes),
            "distinct_ok_keys": sum(self.keys.values()),
            "distinct_ok_shapes": sum(self.shapes.values()),
        }
        if fuel:
            figures["fuel"] = {
                "min": min(fuel),
                "median": statistics.median_high(fuel),
                "max": max(fuel),
            }
        if has_held_out:
            train, held_out = rate_of(ok, compiled), rate_of(counts["heldout_ok"], compiled)
            figures |= {
                "train_clear": train.rate,
                "heldout_clear": held_out.rate,
                "gap": train.rate - held_out.rate,
                "train_clear_interval": [train.low, train.high],
                "heldout_clear_interval": [held_out.low, held_out.high],
                "losing_survivors": counts["losing"],
            }
        if counts["style_checked"]:
            figures |= {name: counts[name] for name in ("on_style", "style_checked")}
        if has_corpus:
            figures |= {name: counts[name] for name in ("novel_ok", "novel_shape_ok")}
        return figures


def pool_figures(
    scorer: Scorer, samples: Iterable[Scored], corpus: Corpus | None
) -> dict[str, Any]:
    whole, by_style, reasons = Tally(), defaultdict[str, Tally](Tally), Counter[str]()
    tasks = None if scorer.tasks is None else TaskTally(scorer)
    examples: dict[str, str] = {}
    for sample in samples:
        record = sample.record
        whole.add(record, corpus)
        if "style" in record:
            by_style[record["style"]].add(record, corpus)
        if record["reason"]:
            kind = _PARTICULARS.sub("", record["reason"])[:32]
            examples.setdefault(kind, f"{record['id']}: {record['reason']}")
            reasons[kind] += 1
        if tasks:
            tasks.add(sample)
    has = {
        "has_held_out": tasks is None and scorer.language.rewards.held_out is not None,
        "has_corpus": corpus is not None,
    }
    return {
        **whole.figures(**has),
        **(tasks.figures() if tasks else {}),
        "styles": {name: tally.figures(**has) for name, tally in by_style.items()},
        "rejections": [
            {"count": count, "example": examples[kind]}
            for kind, count in reasons.most_common(_COMMONEST_REASONS)
        ],
    }
