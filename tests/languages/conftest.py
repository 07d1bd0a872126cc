from random import Random

import pytest


class Writer:
    """Random programs that parse and mostly run, with loops whose counts depend on variables."""

    def __init__(self, language, seed):
        self.language, self.random = language, Random(seed)

    def program(self):
        if self.language == "prooflite":
            return "let a = 1; let b = 3; let c = 0;" + self.statements(3)
        if self.language == "stratlite":
            return "lookback 9; var a = 1; var b = 3; let c = 0;" + self.statements(3)
        widgets = f"label {self.number(2)}; if {self.test()} {{ row {{ label a; }} }}"
        buttons = "".join(f'button "{n}" {{ {self.statements(3)} }}' for n in range(2))
        return f"state a = 1; state b = 3; state c = 0; {widgets} {buttons}"

    def number(self, depth):
        pick = self.random.choice
        if depth == 0 or self.random.random() < 0.4:
            calls = ["position()", "rsi(5) / 2000", "close(2) % 4"] * (self.language == "stratlite")
            return pick([*"abc0123", *calls])
        left, right = self.number(depth - 1), self.number(depth - 1)
        return pick([f"({left} {pick('++--*/%')} {right})", f"{left} % 5", f"-{left}"])

    def test(self):
        pick = self.random.choice
        first, second = (
            f"{self.number(1)} {pick(['<', '>=', '==', '!='])} {self.number(0)}" for _ in "12"
        )
        return pick([first, f"{first} && {second}", f"!({first}) || {second}"])

    def statements(self, depth):
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, 3)))

    def statement(self, depth):
        name, pick = self.random.choice("abc"), self.random.choice
        kind = pick(["count", "count", "set", "let", *["if", "repeat"] * 2 * bool(depth)])
        if kind == "count":
            return f"{name} = {name} {pick('++-')} {pick('123')};"
        if kind in ("set", "let"):
            return f"{'let ' * (kind == 'let')}{name} = {self.number(2)};"
        if kind == "repeat":
            return f"repeat {self.number(1)} {{ {self.statements(depth - 1)} }}"
        arms = [f"if {self.test()} {{ {self.statements(depth - 1)} }}" for _ in range(pick([1, 2]))]
        return " else ".join(arms + [f"{{ {self.statements(depth - 1)} }}"] * pick([0, 1]))


@pytest.fixture
def programs():
    return lambda language, count: (Writer(language, seed).program() for seed in range(count))
