"""Commands as real processes, while the world around them fails."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event

import psutil
import pytest

from litetui.conversion.hub import fetch_model
from litetui.places import DATA
from litetui.processes import module_command

LITETUI = shlex.join(module_command("litetui"))
PRIMES = DATA / "examples" / "primes.prooflite"


def shell(line, **environment):
    ran = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line.replace("@", LITETUI, 1)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in ran.stderr
    return ran


def interrupt_once_waiting(process):
    """A busy process notices a signal anyway. One that waits has to be woken by it."""
    asleep = 0
    while asleep < 20:
        assert process.poll() is None
        asleep = asleep + 1 if process.status() == psutil.STATUS_SLEEPING else 0
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    return process.wait(20)


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        (f"@ run {PRIMES} >&-", 0, ""),
        ("@ run missing.prooflite 2>&-", 2, ""),
        ("@ run - <&-", 0, ""),
        ("@ card applite >/dev/full", 2, "litetui: No space left on device\n"),
        ("@ tasks prooflite -n 99999 | head -c 1", 141, ""),
    ],
)
def test_closed_and_full_streams(line, status, said):
    ran = shell(line)
    assert (ran.returncode, ran.stderr) == (status, said)


def test_a_pipe_is_written_to_and_not_replaced():
    ran = shell(f"mkfifo pipe; timeout 60 cat pipe & @ build {PRIMES} --target evm -o pipe; wait")
    assert Path("pipe").is_fifo()
    assert bytes.fromhex(ran.stdout)


def test_a_full_cache_only_costs_time():
    ran = shell(f"ulimit -f 1; @ run {PRIMES}", NUMBA_CACHE_DIR="compiled")
    assert (ran.returncode, ran.stdout.split()[-1]) == (0, "47")


def test_an_install_with_nowhere_to_write_still_runs():
    # Files in the way stop even root, as permissions would not.
    for package in ("kit", "languages", "litetui"):
        shutil.copytree(DATA.parent / package, package, ignore=lambda *_: ["__pycache__"])
        for module in Path(package).rglob("__init__.py"):
            module.with_name("__pycache__").touch()
    Path("file").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LITETUI_HOME"), str(Path("file").resolve()))
    ran = shell("echo '6 * 7' | @ repl", PYTHONPATH=str(Path.cwd()), **nowhere)
    assert (ran.returncode, ran.stdout) == (0, "42\n")


def test_a_first_use_without_a_network_is_one_message_and_leaves_nothing():
    ran = shell("@ generate prooflite 'print 1'", HF_HUB_OFFLINE="1", HF_HUB_CACHE="empty")
    assert (ran.returncode, "cannot download HuggingFaceTB" in ran.stderr) == (2, True)
    assert not [*Path().rglob("*.gguf*")]


@pytest.mark.parametrize(
    "arguments",
    [
        "tasks applite -n 99999",
        "reward prooflite pool.jsonl",
        "run --batch prooflite pool.jsonl",
        "candles show candles.csv --csv",
        "sample prooflite -k 1",
        "generate applite 'a counter' -n 64",
        "serve --port 0",
    ],
)
def test_ctrl_c_ends_a_command_and_all_that_it_started(arguments, merged_once):
    Path("pool.jsonl").write_text('{"source": "repeat 9999 { print 1; }"}\n' * 200_000)
    shutil.copy(DATA / "candles" / "synthetic-1h.csv", "candles.csv")
    command = module_command("litetui", *shlex.split(arguments))
    with psutil.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, process_group=0
    ) as process:
        for _ in range(2000 if "reward" in arguments else 1):
            assert process.stdout.readline()
        children = process.children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=60)[0]
    # It is how a server is meant to end.
    assert process.returncode in ((0, 130) if "serve" in arguments else (130,))
    assert b"Traceback" not in said
    assert not psutil.wait_procs(children, 10)[1]


@pytest.mark.parametrize(
    "arguments", ["candles fetch ABUSDT 1d 2024", "train prooflite --base some/model --out run"]
)
def test_ctrl_c_does_not_wait_for_a_download(arguments, serve):
    stalled, over = Event(), Event()

    def answer(_method, path, _body):
        if "/tree/" in path:
            return 200, [{"type": "file", "path": "config.json", "size": 1, "oid": "1" * 40}]
        if path.startswith("/api/"):
            return 200, {"id": "some/model", "sha": "0" * 40}
        stalled.set()
        over.wait()
        return 404, b""

    url = serve(answer)
    mirrors = {"LITETUI_BINANCE_URL": url, "HF_ENDPOINT": url, "HF_HUB_CACHE": "empty"}
    patience = dict.fromkeys(("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"), "600")
    command = module_command("litetui", *arguments.split())
    process = psutil.Popen(command, env=os.environ | mirrors | patience)
    try:
        assert stalled.wait(90)
        assert interrupt_once_waiting(process) == 130
    finally:
        over.set()
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_ctrl_c_does_not_wait_for_input_once_a_candle_file_is_read():
    candles = DATA / "candles" / "synthetic-1h.csv"
    command = module_command("litetui", "reward", "stratlite", "-", "--candles", str(candles))
    with psutil.Popen(command, stdin=subprocess.PIPE) as process:
        assert interrupt_once_waiting(process) == 130


@pytest.mark.parametrize(
    "library",
    [
        "ctypes.CFUNCTYPE(None)(press)(); time.sleep(60)",
        "try: press()\n except KeyboardInterrupt: pass\n raise ImportError",
        "try: press()\n finally: press(); Path('cleared').touch()",
    ],
    ids=["swallows it", "raises its own error", "raises it twice"],
)
def test_ctrl_c_is_one_message_whatever_a_library_does_with_it(library):
    script = f"""
import ctypes, signal, sys, time
from pathlib import Path
from litetui.cli import card, main
def press(): signal.raise_signal(signal.SIGINT)
def command(_):
 {library}
card.main = command
sys.exit(main.program())
"""
    ran = subprocess.run([sys.executable, "-c", script, "card", "applite"], capture_output=True)
    assert (ran.returncode, ran.stderr) == (130, b"litetui: interrupted\n")
    assert Path("cleared").exists() == ("cleared" in library)


@pytest.mark.parametrize("limit", ["ulimit -f 1000", "mkdir home; touch home/cache"])
def test_a_model_cache_that_cannot_be_written_is_one_message_and_leaves_nothing(limit):
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    fetch_model(model)
    ran = shell(f"{limit}; @ generate prooflite 'print 1' --model {model}", LITETUI_HOME="home")
    assert (ran.returncode, "home/cache/models" in ran.stderr.splitlines()[-1]) == (2, True)
    assert not [*Path().rglob("*.gguf*")]
