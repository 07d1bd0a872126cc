import io
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from litetui.cli.main import main
from litetui.processes import limit_spinning

limit_spinning()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("LITETUI_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reference():
    """The folder of results from the paper's implementation."""
    if not os.environ.get("LITETUI_REFERENCE"):
        pytest.skip("LITETUI_REFERENCE is not set")
    return Path(os.environ["LITETUI_REFERENCE"])


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def revm():
    """Deploys on an independent EVM, in memory, and gives how one call ended and its data."""
    import pyrevm

    def call(creation, calldata=b""):
        chain, sender = pyrevm.EVM(), "0x" + "11" * 20
        contract = chain.deploy(sender, creation)
        try:
            return "returned", bytes(chain.message_call(sender, contract, calldata))
        except RuntimeError as error:
            return "reverted", bytes.fromhex(re.search(r"Revert.*output: 0x(\w*)", str(error))[1])

    return call


@pytest.fixture
def merged_once(tmp_path, tmp_path_factory):
    """Every test that asks for it shares one cache, with the bundled model merged in it."""
    from litetui.conversion.resolve import resolve

    (shared := tmp_path_factory.getbasetemp() / "cache").mkdir(exist_ok=True)
    (tmp_path / "home").mkdir(exist_ok=True)
    (tmp_path / "home" / "cache").symlink_to(shared)
    resolve("bundled", lambda _: None)
