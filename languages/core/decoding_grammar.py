"""The shared part of each language's grammar for constrained decoding, in llguidance's Lark.

It accepts what the parser does, apart from nested comments and what no context-free grammar can
hold: the depth limit, a window beyond the lookback, and a `var` declared twice.
"""

import json
from collections.abc import Iterable

from kit import Lexer
from kit.budgets import INT_MAX
from languages.core.grammar import PRECEDENCE

# llguidance's lexer sees only the words that could come next, and so would split `labelx`.
# A keyword that a word can follow therefore has a form, KEYWORD_, that includes the gap.
_CORE = r"""
statement: LET_ NAME "=" expression ";" | NAME "=" expression ";" | own_statement
    | repeat_head block | if_head block else_part?
else_part: "else" block | ELSE_ if_head block else_part? | ELSE_ block
block: "{" statement* "}"
expression: operand tail
tail: (OPERATOR operand)*
operand: NAME | INTEGER | "true" | "false" | own_operand | marked_operand
marked_operand: ("-" | "!") operand | "(" expression ")" MARKED
initial_value: "-"? INTEGER | "true" | "false"
COMMENT: /\/\/[^\n]*\n/ | "/*" (/(?s:.*)/ & ~/(?s:.*)(\/\*|\*\/)(?s:.*)/ & ~/(?s:.*)\//) "*/"
GAP: /[ \t\r\n]/ | COMMENT
%ignore /[ \t\r\n]+/
%ignore COMMENT
%llguidance { "allow_initial_skip": true }
"""


def decoding_grammar(
    lexer: Lexer, own_rules: str, *, heads: Iterable[str] = (), reserved: Iterable[str] = ()
) -> str:
    """`own_rules` has `start`, `own_statement` and `own_operand`. Each of `heads` is a keyword
    that an expression follows, and gets a rule such as `print_head`."""
    text = own_rules + _CORE.replace(" MARKED", " | STRING" * lexer.has_strings)
    for keyword in ("if", "repeat", *heads):
        text += f'{keyword}_head: {keyword.upper()}_ expression | "{keyword}" marked_operand tail\n'
    text += "".join(f'{word.upper()}_: "{word}" GAP\n' for word in sorted(lexer.keywords))
    hexadecimal = " | /0x(0_*)*([0-7]_*)?([0-9A-Fa-f]_*){1,15}/" * lexer.has_hexadecimal
    return text + (
        f"NAME: /[A-Za-z_][A-Za-z0-9_]*/ & ~({any_of([*lexer.keywords, *reserved])})\n"
        f"OPERATOR: {any_of(PRECEDENCE)}\n"
        f"INTEGER: {at_most(INT_MAX)}{hexadecimal}\n"
        r'STRING: /"([^"\\\n]|\\["\\n])*"/'
    )


def any_of(words: Iterable[str]) -> str:
    return " | ".join(map(json.dumps, sorted(words)))


def at_most(limit: int) -> str:
    """Matches the decimal integers from 0 to `limit`."""
    digits = str(limit)
    forms = [f"([0-9]_*){{1,{len(digits) - 1}}}", "".join(f"{digit}_*" for digit in digits)]
    for place, digit in enumerate(digits):
        if digit != "0":
            same = "".join(f"{each}_*" for each in digits[:place])
            forms.append(f"{same}[0-{int(digit) - 1}]_*([0-9]_*){{{len(digits) - place - 1}}}")
    return f"/(0_*)*({'|'.join(forms)})/"
