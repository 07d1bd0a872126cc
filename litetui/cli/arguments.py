"""Every command and option. It imports nothing slow, so that `--help` is instant."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence

from languages import NAMES

_DESCRIPTION = """\
A workbench for tiny languages whose programs can be fully checked.

With no command, `litetui [FILE...] [--candles F]` opens the workbench."""
_EPILOG = "exit status: 0 success, 1 rejected or nothing passed, 2 bad usage or unreadable input"
_FILE_HELP = "a .prooflite, .stratlite or .applite file, or - for standard input"


def parse_arguments(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="litetui",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (summary, add_options) in _COMMANDS.items():
        add_options(commands.add_parser(name, help=summary, description=summary))
    first = argv[0] if argv else "--candles"
    # Anything else is a mistyped command, and gets the list of commands.
    if first.startswith("--candles") or "." in first:
        workbench = ArgumentParser(prog="litetui", description="Opens the workbench.")
        workbench.add_argument("files", nargs="*", metavar="FILE")
        _add_candles(workbench)
        return workbench.parse_intermixed_args(argv, Namespace(command="workbench"))
    arguments = parser.parse_args(argv)
    if arguments.version or not arguments.command:
        arguments.command = "version"
    return arguments


def _run(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"{_FILE_HELP}; with --batch, JSON Lines")
    parser.add_argument("--batch", choices=NAMES, metavar="LANG", help="run each case in FILE")
    _add_language(parser)
    _add_running(parser)


def _check(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=_FILE_HELP)
    _add_language(parser)
    _add_json(parser)


def _backtest(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a .stratlite file, or - for standard input")
    _add_running(parser)


def _card(parser: ArgumentParser) -> None:
    parser.add_argument("language", choices=NAMES, metavar="LANG", help=", ".join(NAMES))


def _generate(parser: ArgumentParser) -> None:
    _card(parser)
    parser.add_argument("spec", metavar="SPEC", help="what the program should do, in English")
    parser.add_argument("-n", type=_whole(1, 64), default=8, help="candidates (default: 8)")
    parser.add_argument("--expect", metavar="TEXT", help="prooflite: the output that it must print")
    parser.add_argument("--model", metavar="M", help="a run or its GGUF (default: the latest run)")
    parser.add_argument("--seed", type=_whole(0), metavar="S", help="repeat the same candidates")
    parser.add_argument("--edit", action="store_true", help="open the result in the workbench")
    _add_candles(parser)
    _add_json(parser)


def _train(parser: ArgumentParser) -> None:
    parser.add_argument(
        "languages", nargs="*", type=_language, metavar="LANG", help=", ".join(NAMES)
    )
    parser.add_argument("--out", metavar="RUN", help="the run's folder; an existing run resumes")
    parser.add_argument("--quick", action="store_true", help="a small model, in under 10 minutes")
    parser.add_argument("--base", metavar="MODEL", help="a SmolLM2 model's hub id, or its folder")
    parser.add_argument("--rounds", type=_whole(0, 1000), metavar="N", help="rounds of self-play")
    parser.add_argument("--seed", type=_whole(0), metavar="S", help="default: 0")


def _tasks(parser: ArgumentParser) -> None:
    _card(parser)
    parser.add_argument("-n", type=_whole(0), default=10, help="how many (default: 10)")
    parser.add_argument("--seed", type=_whole(0), default=0, metavar="S", help="default: 0")
    parser.add_argument("--family", default="*", metavar="GLOB", help="such as 'digits/*'")
    parser.add_argument("--styles", action="store_true", help="a corpus for the styles instead")
    parser.add_argument("--text", action="store_true", help="for reading, in place of JSON Lines")


_COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "run": ("run one program, or a batch of cases", _run),
    "check": ("find mistakes without running anything", _check),
    "backtest": ("run a strategy over candles, and report", _backtest),
    "card": ("print a language's one-page reference", _card),
    "generate": ("have a trained model write a program, and verify it", _generate),
    "tasks": ("print verified tasks from the curriculum", _tasks),
    "train": ("train a model by self-play, or resume a run", _train),
}


def _add_running(parser: ArgumentParser) -> None:
    parser.add_argument("--fuel", type=_whole(0), metavar="N", help="for each run, bar or event")
    _add_candles(parser)
    for cost, rate in (("fee", "0.05%%"), ("slippage", "0.01%%")):
        explained = f"for each order (default: {rate} of a typical price)"
        parser.add_argument(f"--{cost}-ticks", type=_whole(0, 2**53), metavar="N", help=explained)
    _add_json(parser)


def _add_candles(parser: ArgumentParser) -> None:
    explained = "a CSV file; repeat it to join several (default: a synthetic sample)"
    parser.add_argument("--candles", action="append", default=[], metavar="F", help=explained)


def _add_language(parser: ArgumentParser) -> None:
    explained = "when the name does not tell (standard input defaults to prooflite)"
    parser.add_argument("--lang", choices=NAMES, metavar="LANG", help=explained)


def _add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _language(text: str) -> str:
    if text not in NAMES:
        raise ArgumentTypeError(f"choose from {', '.join(NAMES)}")
    return text


def _whole(least: int, most: int = 2**63 - 1) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number
