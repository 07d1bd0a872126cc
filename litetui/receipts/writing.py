"""Makes a receipt. It holds inputs, and whole numbers and codes that follow from them.

It holds nothing that `recheck` could not confirm, such as a file's name, a spec or a model. Nor
does it hold wording or fractions, which may differ between releases and machines.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from kit.hashing import hex64
from languages.backtestlite import Market
from languages.prooflite.bundled_host import host_for
from languages.prooflite.hosts import read_table
from languages.prooflite.runner import DEFAULT_OUTPUT_BYTES
from languages.record import Conditions, Language, Outcome
from litetui.candles.sample import sample_market
from litetui.files import write_text
from litetui.generation.checks import Check

FORMAT_KEY, FORMAT = "litetui_receipt", 1
# Of an outcome's record, at any depth. To add one is to change the format.
_STATED = frozenset(
    """error stage code span output clipped fuel_used
    bars_seen bars_evaluated trades wins net_pnl_ticks gross_profit_ticks gross_loss_ticks
    max_drawdown_ticks bars_in_market max_fuel_per_bar equity_hash gate_cleared
    buy_and_hold_ticks train held_out first_bar bars
    first tree label button id input value row col""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Work:
    # To examine is to run, and also to probe and analyse, as `generate` does.
    kind: Literal["run", "examine"]
    language: Language
    source: str
    conditions: Conditions
    check: Check | None = None

    def run(self) -> Outcome:
        detailed = self.language.needs_market
        return self.language.run(self.source, replace(self.conditions, detailed=detailed))


def inputs_of(work: Work) -> dict[str, object]:
    language, conditions = work.language, work.conditions
    limits = {"fuel": conditions.fuel_or(language.default_fuel)}
    stated: dict[str, object] = {}
    if language.host_words:
        limits["output_bytes"] = DEFAULT_OUTPUT_BYTES
        manifest = hex64(read_table(host_for(conditions)).manifest_hash())
        stated["host"] = manifest if conditions.hosted else None
    if language.needs_market:
        market = conditions.required_market
        stated |= {"candles": _candles(market), "costs": asdict(market.costs)}
    return {
        FORMAT_KEY: FORMAT,
        "work": work.kind,
        "language": language.name,
        "source": work.source,
        "limits": limits,
        **stated,
        "check": work.check and work.check.given,
    }


def result_of(work: Work, outcome: Outcome | None = None) -> dict[str, object]:
    """`outcome` is that of `work.run`, if it is already known."""
    result = _stated((outcome or work.run()).record)
    if work.kind == "examine":
        result["examined"] = work.language.examine(work.source, work.conditions).rung
    if work.check:
        result["check_met"] = work.check.grade(work.source).rung == "ok"
    return result


def receipt_text(work: Work, outcome: Outcome | None = None) -> str:
    return json.dumps(inputs_of(work) | {"result": result_of(work, outcome)}, indent=1) + "\n"


def save_receipt(path: str, work: Work, outcome: Outcome | None = None) -> None:
    write_text(Path(path), receipt_text(work, outcome))


def _candles(market: Market) -> dict[str, object]:
    digest = _digest(market)
    return {
        "sha256": digest,
        "bars": len(market.series),
        "price_decimals": market.price_decimals,
        "volume_decimals": market.volume_decimals,
        "synthetic_sample": digest == _digest(sample_market()),
    }


def _digest(market: Market) -> str:
    """Without the times, which no stated result depends on, and which layouts shift or drop."""
    digest = hashlib.sha256(json.dumps([market.price_decimals, market.volume_decimals]).encode())
    for field in market.series.fields:
        digest.update(field.astype("<i8", copy=False).data)
    return digest.hexdigest()


def _stated(record: Mapping[str, object]) -> dict[str, object]:
    def kept(value: object) -> object:
        if isinstance(value, list):
            return [*map(kept, value)]
        return _stated(value) if isinstance(value, Mapping) else value

    return {key: kept(value) for key, value in record.items() if key in _STATED}
