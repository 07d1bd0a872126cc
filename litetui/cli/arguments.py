"""Every command and its options. It imports nothing slow, so that `--help` is instant."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence

from languages import NAMES
from litetui.cli import option_groups as shared
from litetui.cli.option_groups import FILE_HELP, whole

_DESCRIPTION = """\
A workbench for tiny languages whose programs can be fully checked.

With no command, `litetui [FILE...] [--candles F]` opens the workbench."""
_EPILOG = "exit status: 0 success, 1 rejected or nothing passed, 2 bad usage or unreadable input"
_POOL_HELP = "JSON Lines of id and source, or - for standard input"


def parse_arguments(argv: Sequence[str]) -> Namespace:
    first = argv[0] if argv else "--candles"
    # Anything else is a mistyped command, and gets the list of commands.
    if "." in first or (first.startswith("--") and first not in ("--help", "--version")):
        workbench = ArgumentParser(prog="litetui", description="Opens the workbench.")
        workbench.add_argument("files", nargs="*", metavar="FILE")
        _add_surroundings(workbench)
        return workbench.parse_intermixed_args(argv, Namespace(command="workbench"))
    parser = ArgumentParser(
        prog="litetui",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (summary, add_options) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == first:
            add_options(command)
    arguments = parser.parse_args(argv)
    if arguments.version or not arguments.command:
        arguments.command = "version"
    return arguments


def _run(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"{FILE_HELP}; with --batch, JSON Lines")
    parser.add_argument("--batch", choices=NAMES, metavar="LANG", help="run each case in FILE")
    shared.add_language_override(parser)
    shared.add_host(parser)
    parser.add_argument("--script", metavar="F", help="applite: play this script, and judge by it")
    _add_running(parser)


def _check(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=FILE_HELP)
    shared.add_language_override(parser)
    shared.add_host(parser)
    shared.add_json(parser)
    shared.add_candles(parser)


def _fmt(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=FILE_HELP)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if it would")
    shared.add_language_override(parser)


def _repl(parser: ArgumentParser) -> None:
    explained = "a language, or a program to load (default: prooflite)"
    parser.add_argument("subject", nargs="?", default=NAMES[0], metavar="LANG", help=explained)
    parser.add_argument("--vi", action="store_true", help="vi's keys, and not Emacs's")
    _add_surroundings(parser)


def _add_surroundings(parser: ArgumentParser) -> None:
    shared.add_host(parser)
    shared.add_fuel(parser)
    shared.add_candles(parser)
    shared.add_costs(parser)


def _backtest(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a .stratlite file, or - for standard input")
    explained = "what percentages are of (default: the first evaluated close)"
    parser.add_argument("--capital", type=shared.amount, metavar="MONEY", help=explained)
    parser.add_argument("--trades", metavar="OUT", help="write the trades as CSV; - for only them")
    _add_running(parser)


def _candles(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    show = actions.add_parser("show", help="say what was read from candle files")
    show.add_argument("candles", nargs="+", metavar="FILE", help="candle files, which are joined")
    form = show.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="print every candle as plain CSV")
    form.add_argument("--json", action="store_true", help="print the summary as JSON")
    shared.add_reading(show)
    add = actions.add_parser("fetch", help="download Binance's public spot candles").add_argument
    add("symbol", metavar="SYMBOL", help="such as BTCUSDT")
    add("interval", metavar="INTERVAL", help="such as 1m, 1h or 1d")
    add("start", metavar="FROM", help="a year, month or day: 2024, 2024-06 or 2024-06-30")
    add("end", nargs="?", metavar="TO", help="likewise, and included (default: FROM)")
    add("-o", "--out", metavar="OUT", help="the CSV file to write (default: one in the cache)")
    add("--url", help="a mirror of data.binance.vision (default: $LITETUI_BINANCE_URL)")


def _reward(parser: ArgumentParser) -> None:
    shared.add_language(parser)
    parser.add_argument("pool", metavar="POOL", help=_POOL_HELP)
    parser.add_argument("--tasks", metavar="T", help="score by these tasks, and not by validity")
    shared.add_fuel(parser)
    shared.add_candles(parser)
    shared.add_costs(parser, protocol=True)


def _eval(parser: ArgumentParser) -> None:
    _reward(parser)
    parser.add_argument("--corpus", metavar="C", help="a pool to measure novelty against")
    shared.add_json(parser)


def _select(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("pool", metavar="POOL", help=_POOL_HELP)
    add("--folds", type=whole(1, 50), default=4, metavar="N", help="to walk forward (default: 4)")
    add("--top", type=whole(1, 1000), default=10, metavar="N", help="leaders shown (default: 10)")
    add("--seed", type=whole(0), default=0, metavar="S", help="of the reality check (default: 0)")
    shared.add_json(parser)
    shared.add_candles(parser)
    shared.add_costs(parser, protocol=True)


def _batch(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    submit = actions.add_parser("submit", help="create a batch, which Anthropic charges for")
    shared.add_language(submit)
    add = submit.add_argument
    add("--model", required=True, metavar="M", help="an Anthropic model's id")
    add("--out", required=True, metavar="DIR", help="a new folder for the batch")
    add("-k", type=whole(1, 100_000), default=8, help="samples for each task or style (default: 8)")
    add("--tasks", metavar="T", help="answer these tasks, and not the styles")
    add = actions.add_parser("collect", help="wait for a batch, and make its pool").add_argument
    add("out", metavar="DIR", help="the batch's folder")
    add("--id", help="the batch's id, if submitting was cut short")


def _generate(parser: ArgumentParser) -> None:
    shared.add_language(parser)
    add = parser.add_argument
    add("spec", metavar="SPEC", help="what the program should do, in English")
    add("-n", type=whole(1, 64), default=8, help="candidates in a round (default: 8)")
    add("--edit", action="store_true", help="open the result in the workbench")
    shared.add_json(parser)
    shared.add_receipt(parser)
    add = parser.add_argument_group("a check, which the model never sees").add_argument
    add("--expect", metavar="TEXT", help="prooflite: the values that it must print")
    add("--script", metavar="F", help="applite: a script's file, or 'click Add; exact 1'")
    add("--budget", type=whole(1, 4096), metavar="N", help="most candidates (default: 4 rounds)")
    shared.add_sampling(parser)
    shared.add_candles(parser)


def _sample(parser: ArgumentParser) -> None:
    shared.add_language(parser)
    parser.add_argument("--tasks", metavar="T", help="answer these tasks, and not the styles")
    parser.add_argument("-k", type=whole(1, 4096), default=8, help="samples of each (default: 8)")
    shared.add_sampling(parser)


def _serve(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", dest="bind", default="127.0.0.1", help="any but loopback needs a key")
    add("--port", type=whole(0, 65535), default=8077, help="default: 8077; 0 takes a free one")
    add("--key", help="what clients must send (safer: $LITETUI_API_KEY)")
    shared.add_model(parser)
    shared.add_candles(parser)


def _tasks(parser: ArgumentParser) -> None:
    shared.add_language(parser)
    parser.add_argument("-n", type=whole(0), default=10, help="how many (default: 10)")
    parser.add_argument("--seed", type=whole(0), default=0, metavar="S", help="default: 0")
    parser.add_argument("--family", default="*", metavar="GLOB", help="such as 'digits/*'")
    parser.add_argument("--styles", action="store_true", help="a corpus for the styles instead")
    parser.add_argument("--text", action="store_true", help="for reading, in place of JSON Lines")


def _train(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("languages", nargs="*", type=shared.language_name, metavar="LANG", help=", ".join(NAMES))
    add("--out", metavar="RUN", help="the run's folder; an existing run resumes")
    add("--quick", action="store_true", help="a small model, in under 10 minutes")
    add(
        "--base", metavar="MODEL", help="a hub id or folder; to go on: bundled, a run, a checkpoint"
    )
    add("--reward", choices=("task", "validity"), help="default: task")
    add("--tuning", choices=("lora", "full"), help="default: full if a GPU has room for it")
    add("--seed", type=whole(0), metavar="S", help="default: 0")
    add("--plain", action="store_true", help="print lines, even in a terminal")
    add = parser.add_argument_group("what to learn from").add_argument
    add("--families", metavar="GLOB", help="only these parts of the curriculum")
    for name, what in (("tasks", "tasks to learn and practise"), ("corpus", "programs to learn")):
        add(f"--{name}", action="append", default=[], metavar="[LANG=]F", help=f"your own {what}")
    add = parser.add_argument_group("sizes (defaults depend on the device)").add_argument
    for name, least, explained in (
        ("cold-start-examples", 0, "from the curriculum"),
        ("rounds", 0, "of self-play, at most"),
        ("patience", 1, "how many rounds in a row may fail to beat the best"),
        ("tasks-per-round", 1, "to practise on"),
        ("samples-per-task", 1, "in practice"),
        ("validation-tasks", 1, "scored after every round"),
        ("validation-samples", 1, "for each of those"),
    ):
        add(f"--{name}", type=whole(least, 10**6), metavar="N", help=explained)
    shared.add_candles(parser)


def _watch(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the run's folder")


def _build(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a .prooflite file, or - for standard input")
    add("--target", required=True, choices=("wasm", "evm"), help="a WASI command, or a contract")
    add("-o", "--out", required=True, metavar="OUT", help="the file to write; evm's is hex")
    shared.add_language_override(parser)
    shared.add_host(parser)
    shared.add_fuel(parser)


def _recheck(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="RECEIPT", help="a receipt, or - for standard input")
    add("--timeout", type=whole(1, 10**6), metavar="SECONDS", help="for its work (default: 10)")
    shared.add_json(parser)
    shared.add_candles(parser)


def _add_running(parser: ArgumentParser) -> None:
    shared.add_fuel(parser)
    shared.add_json(parser)
    shared.add_receipt(parser)
    shared.add_candles(parser)
    shared.add_costs(parser)


_COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "run": ("run one program, or a batch of cases", _run),
    "check": ("find mistakes without running anything", _check),
    "fmt": ("format programs in place, keeping their comments", _fmt),
    "repl": ("a line-by-line prompt", _repl),
    "card": ("print a language's one-page reference", shared.add_language),
    "backtest": ("run a strategy over candles, and report", _backtest),
    "candles": ("show or download candles", _candles),
    "reward": ("score each sample of a pool", _reward),
    "eval": ("give the figures of a pool", _eval),
    "select": ("pick a strategy from a pool, and say how far to trust it", _select),
    "batch": ("get a pool from an Anthropic model", _batch),
    "generate": ("have a model write a program, and verify it", _generate),
    "sample": ("print a pool of a model's programs", _sample),
    "serve": ("serve verified programs to OpenAI clients", _serve),
    "tasks": ("print verified tasks from the curriculum", _tasks),
    "train": ("train a model by self-play, or resume a run", _train),
    "watch": ("follow a training run", _watch),
    "build": ("compile prooflite to wasm or the EVM, metering its own fuel", _build),
    "recheck": ("repeat the work of a receipt, and compare", _recheck),
}
