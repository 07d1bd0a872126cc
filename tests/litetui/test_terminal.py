"""The prompt and the app as processes, through a real pseudo-terminal."""

import os
import signal
import sys
import time
from pathlib import Path

import pexpect
import pyte
import pytest

from litetui.places import home

ESCAPE = "\x1b"


def control(letter):
    return chr(ord(letter) - ord("a") + 1)


class Terminal:
    def __init__(self, *arguments, **environment):
        self.screen = pyte.Screen(100, 30)
        self._stream = pyte.ByteStream(self.screen)
        environment = os.environ | {"TERM": "xterm-256color"} | environment
        self.child = pexpect.spawn(
            sys.executable, ["-m", "litetui", *arguments], env=environment, dimensions=(30, 100)
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.send = self.child.send

    def until(self, holds):
        deadline = time.monotonic() + 90
        while not holds():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            try:
                self._stream.feed(self.child.read_nonblocking(1 << 16, 0.05))
            except (pexpect.TIMEOUT, pexpect.EOF):
                time.sleep(0.01)

    def sees(self, text):
        self.until(lambda: any(text in line for line in self.screen.display))

    def enter(self, keys, answer):
        self.until(lambda: self.screen.display[self.screen.cursor.y].rstrip().endswith(">"))
        self.send(keys)
        self.sees(answer)

    def colours(self):
        return {cell.fg for row in self.screen.buffer.values() for cell in row.values()}


@pytest.fixture
def terminal():
    opened = []
    yield lambda *a, **k: opened.append(Terminal(*a, **k)) or opened[-1]
    for each in opened:
        each.child.close(force=True)


def test_the_prompt_completes_continues_and_remembers(terminal):
    first = terminal("repl")
    first.enter("let total = 6\r", "fuel 2")
    first.enter("repeat 2 {\rtotal = total * 7;\r}\r", "fuel 12")
    first.enter("total = 0; print 1 / 0\r", "E0203")
    first.enter("tot", "a variable")
    first.send("\t\r")
    first.sees("294")
    assert "blue" in first.colours()
    first.enter(control("d"), "")
    first.until(lambda: not first.child.isalive())
    assert first.child.exitstatus == 0
    second = terminal("repl", "prooflite")
    second.enter(control("r") + "= 6", "let total = 6")


def test_vi_keys_and_an_interrupt(terminal):
    prompt = terminal("repl", "--vi", "--fuel", str(10**15))
    prompt.enter(f"911 * 2{ESCAPE}0x\r", "22")
    prompt.enter("repeat 99999999999999 {} // for ever\r", "for ever")
    prompt.until(lambda: prompt.screen.cursor.x == 0 and prompt.child.getecho())
    prompt.send(control("c"))
    prompt.sees("interrupted")
    prompt.enter("7 * 11\r", "77")


def test_a_strategy_and_an_app_at_the_prompt(terminal):
    Path("a.stratlite").write_text("lookback 2; var n = 0; n = n + 1; if n == 5 { signal long; }")
    Path("a.applite").write_text('state n = 0; label "got " + n; button "Add" { n = n + 4; }')
    prompt = terminal("repl", "a.stratlite")
    prompt.enter(":trade\r", "bar 7 (2030-01-01 07:00)")
    prompt.enter("n * 1000 + position()\r", "6001")
    prompt = terminal("repl", "applite")
    prompt.enter(":load a.applite\r", "got 0")
    prompt.enter(":click Add\r", "got 4")


def test_piped_entries(cli):
    entries = "let x = 2\nif x > 5 {\n  print 1;\n}\nelse { print 0; }\n\nx = 9; print y;\nx * 21\n"
    ran = cli("repl", stdin=entries)
    assert (ran.status, ran.out, "E0201" in ran.err) == (1, "0\n42\n", True)
    assert cli("repl", "--host", stdin="next(); \nnext() / 0\nnext()\n:quit\n5").out == "1\n2\n"


def test_two_copies_lose_nothing_to_a_kill_or_a_closed_terminal(terminal):
    def kept():
        return "".join(path.read_text() for path in home().glob("recovery/*.json"))

    Path("a.prooflite").write_text("print 1;")
    copies = []
    for note in ("first", "second"):
        copies.append(copy := terminal("a.prooflite"))
        copy.sees("no problems")
        assert "Recovered" not in "".join(copy.screen.display)
        copy.send(f"/*{note}*/")
        copy.until(lambda note=note: f"{note}*/" in kept())
    copies[0].child.kill(signal.SIGKILL)
    copies[1].child.ptyproc.fileobj.close()
    for copy in copies:
        deadline = time.monotonic() + 30
        while copy.child.isalive():
            assert time.monotonic() < deadline
            time.sleep(0.05)
        copy.child.ptyproc.closed = True
    third = terminal("a.prooflite")
    third.sees("Recovered unsaved work")
    assert ("first" in kept(), "second" in kept(), Path("a.prooflite").read_text()) == (
        True,
        True,
        "print 1;",
    )


def test_the_users_editor_and_no_colour(terminal):
    app = terminal(EDITOR="sed -i.old s/27/97/", VISUAL="", NO_COLOR="1", COLORTERM="truecolor")
    app.sees("9232")
    assert all(
        colour == "default" or len({colour[:2], colour[2:4], colour[4:]}) == 1
        for colour in app.colours()
    )
    app.send(control("g"))
    app.sees("118")


def test_keys_that_arrive_together_keep_their_order(terminal):
    backspace, left = "\x7f", f"{ESCAPE}[D"
    app = terminal()
    app.sees("9232")
    app.send(control("r"))
    app.sees("Interrupt")
    app.send(f"19{backspace}2 * 3{left}10\r700 + 77\r")
    app.sees("1236")
    app.sees("777")
