"""A pool's figures, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from kit.text import excerpt
from languages.backtestlite.summary import Row, table
from languages.record import RUNGS
from litetui.columns import in_columns
from litetui.scoring.rates import Rate

Figures = Mapping[str, Any]

_BAR_CELLS = 30


def summarise(figures: Figures, context: list[Row], hollow_name: str) -> str:
    sections = [table(context), _ladder(figures), table(_pool_rows(figures))]
    if "tasks" in figures:
        sections.append(table(_task_rows(figures, hollow_name)))
    if figures.get("tiers"):
        sections.append(_tiers(figures["tiers"]))
    if len(figures["styles"]) > 1:
        sections.append(_styles(figures["styles"]))
    if rejections := figures["rejections"]:
        lines = (f"{each['count']:>6,}  {excerpt(each['example'], 150)}\n" for each in rejections)
        sections.append("commonest rejections, with an example of each\n" + "".join(lines))
    return "\n".join(filter(None, sections))


def _ladder(figures: Figures) -> str:
    def row(rung: str) -> Row:
        share = figures["ladder"][rung] / figures["samples"]
        return (
            rung,
            f"{figures['ladder'][rung]:>7,} {share:>7.1%}  {'█' * round(share * _BAR_CELLS)}",
        )

    return table([("samples", f"{figures['samples']:>7,}"), *map(row, RUNGS)])


def _pool_rows(figures: Figures) -> Iterator[Row]:
    ok = figures["ladder"]["ok"]
    yield "compile rate", f"{figures['compile_rate']:.1%}"
    if "train_clear" in figures:
        for label, key in (("train", "train_clear"), ("held out", "heldout_clear")):
            clear = Rate(figures[key], *figures[f"{key}_interval"])
            yield label, f"{clear} of those that compile clear the gate"
        yield "gap", f"{figures['gap'] * 100:.1f} points"
        yield "profit", f"{figures['losing_survivors']:,} of {ok:,} survivors lose money on train"
    elif "tasks" not in figures:
        yield "ok rate", str(Rate(**figures["ok_rate"]))
    if fuel := figures["fuel"]:
        yield "fuel of the ok", "min {min:,}, median {median:,}, max {max:,}".format(**fuel)
    yield "distinct", "{distinct_keys:,} keys, {distinct_shapes:,} shapes".format(**figures)
    yield (
        "  among the ok",
        "{distinct_ok_keys:,} keys, {distinct_ok_shapes:,} shapes".format(**figures),
    )
    if "novel_ok" in figures:
        by_shape = f"{figures['novel_shape_ok']:,} by shape"
        yield "novel", f"{figures['novel_ok']:,} of {ok:,} ok are not in the corpus; {by_shape}"
    if "on_style" in figures:
        yield (
            "on style",
            "{on_style:,} of {style_checked:,} do what their style names".format(**figures),
        )


def _task_rows(figures: Figures, hollow_name: str) -> Iterator[Row]:
    of_tasks = f"of {figures['tasks']:,} tasks"
    missing = f" ({figures['unanswered']:,} have no sample)" if figures["unanswered"] else ""
    yield "solved", f"{figures['solved']:,} {of_tasks}{missing}"
    yield "ranked first", f"{figures['top_solved']:,} {of_tasks}, choosing without the check"
    for k, rate in figures["pass_at_k"].items():
        yield f"pass@{k}", str(Rate(**rate))
    yield "padded", f"{figures['padded']:,} unsolved task(s) got the right lines and then more"
    yield "literal", f"{figures['literal_correct']:,} right sample(s) show only literals"
    yield "hollow", f"{figures['hollow_tasks']:,} {of_tasks} are passed by {hollow_name}"


def _tiers(tiers: Mapping[str, Figures]) -> str:
    rows = [
        [name, each["tasks"], each["solved"], each["top_solved"], Rate(**each["pass_at_k"]["1"])]
        for name, each in tiers.items()
    ]
    return in_columns([["tier", "tasks", "solved", "ranked first", "pass@1"], *rows])


def _styles(styles: Mapping[str, Figures]) -> str:
    def cells(figures: Figures) -> dict[str, object]:
        row = {"samples": figures["samples"], "ok": figures["ladder"]["ok"]}
        if "train_clear" in figures:
            row |= {
                "train": f"{figures['train_clear']:.0%}",
                "held out": f"{figures['heldout_clear']:.0%}",
            }
        row["shapes"] = figures["distinct_shapes"]
        return row | ({"on style": figures["on_style"]} if "on_style" in figures else {})

    rows = {name: cells(figures) for name, figures in styles.items()}
    header = [*max(rows.values(), key=len)]
    body = [[name, *(row.get(column, "") for column in header)] for name, row in rows.items()]
    return in_columns([["style", *header], *body])
