"""The bytecode must agree with the plainest reading of the rules, on fuel and faults too."""

import operator
from random import Random

from languages.core.tree import Assign, Binary, If, Let, Literal, Name, Repeat
from languages.prooflite import run
from languages.prooflite.grammar import parse


def divide(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "%": lambda a, b: a - divide(a, b) * b,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Fault(Exception):
    pass


class Walker:
    def __init__(self, fuel):
        self.fuel, self.output, self.scopes = fuel, "", []

    def require(self, condition, code, node):
        if not condition:
            raise Fault(code, node.span)

    def burn(self, node):
        self.require(self.fuel, "E0206", node)
        self.fuel -= 1

    def scope_of(self, name):
        scopes = [scope for scope in self.scopes if name.name in scope]
        self.require(scopes, "E0201", name)
        return scopes[-1]

    def typed(self, node, kind):
        value = self.value(node)
        self.require(type(value) is kind, "E0202", node)
        return value

    def value(self, node):
        self.burn(node)
        if isinstance(node, Literal):
            return node.value
        if isinstance(node, Name):
            return self.scope_of(node)[node.name]
        if isinstance(node, Binary):
            result = self.binary(node)
        elif node.operator == "!":
            result = not self.typed(node.operand, bool)
        else:
            result = -self.typed(node.operand, int)
        self.require(-(2**63) <= result < 2**63, "E0204", node)
        return result

    def binary(self, node):
        if node.operator == "&&":
            return self.typed(node.left, bool) and self.typed(node.right, bool)
        if node.operator == "||":
            return self.typed(node.left, bool) or self.typed(node.right, bool)
        left, right = self.value(node.left), self.value(node.right)
        if node.operator in ("==", "!="):
            self.require(type(left) is type(right), "E0202", node)
            return (left == right) == (node.operator == "==")
        self.require(type(left) is int, "E0202", node.left)
        self.require(type(right) is int, "E0202", node.right)
        if node.operator in "/%":
            self.require(right, "E0203", node)
            self.require((left, right) != (-(2**63), -1), "E0204", node)
        return OPERATIONS[node.operator](left, right)

    def block(self, body):
        self.scopes.append({})
        for node in body:
            self.burn(node)
            self.statement(node)
        self.scopes.pop()

    def statement(self, node):
        if isinstance(node, Let):
            self.scopes[-1][node.target.name] = self.value(node.value)
        elif isinstance(node, Assign):
            self.scope_of(node.target)[node.target.name] = self.value(node.value)
        elif isinstance(node, If):
            taken = (body for condition, body in node.arms if self.typed(condition, bool))
            self.block(next(taken, node.otherwise))
        elif isinstance(node, Repeat):
            count = self.typed(node.count, int)
            self.require(count >= 0, "E0205", node.count)
            for _ in range(count):
                self.burn(node)
                self.block(node.body)
        else:
            self.output += f"{self.value(node.value)}\n".lower()


def expression(random, boolean, depth):
    boolean ^= random.random() < 0.02
    if depth == 0 or random.random() < 0.25:
        leaves = "true false p q" if boolean else f"1 2 3 7 0 a b a b {2**62}"
        return "nope" if random.random() < 0.003 else random.choice(leaves.split())
    forms = "B&&B B||B !B B==B I!=I I<I I<=I I>I I>=I" if boolean else "I+I I-I I*I I/I I%I -I"
    parts = [
        expression(random, part == "B", depth - 1) if part in "BI" else part
        for part in random.choice(forms.split())
    ]
    return "".join(parts) if random.random() < 0.15 else f"({''.join(parts)})"


def statements(random, depth):
    def one():
        name = random.choice("abpq")
        value = expression(random, (name in "pq") ^ (random.random() < 0.1), 3)
        simple = [f"{name} = {value};", f"let {name} = {value};", f"print {value};"]
        if depth == 0 or random.random() < 0.6:
            return random.choice(simple)
        first, second = expression(random, True, 2), expression(random, True, 2)
        x, y, z = ("{" + statements(random, depth - 1) + "}" for _ in range(3))
        loop = f"repeat {expression(random, False, 1)} {x}"
        return random.choice(
            [loop, f"if {first} {x}", f"if {first} {x} else if {second} {y} else {z}"]
        )

    return " ".join(one() for _ in range(random.randint(0, 4)))


def test_random_programs_agree():
    random, endings = Random(1), set()
    for _ in range(2500):
        body = statements(random, 2)
        source = f"let a = 3; let b = 5; let p = true; let q = false; {body} print a; print p;"
        limit = random.choice([random.randint(8, 60), 2000])
        walker, expected = Walker(limit), None
        try:
            walker.block(parse(source))
        except Fault as fault:
            expected = fault.args
        result = run(source, fuel=limit)
        found = result.error and (result.error.code, result.error.span)
        assert (result.output, result.fuel_used, found) == (
            walker.output,
            limit - walker.fuel,
            expected,
        ), source
        endings.add(expected and expected[0])
    assert endings == {None, *(f"E020{n}" for n in range(1, 7))}
