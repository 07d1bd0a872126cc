import json
import re
from random import Random

import pytest

import languages
from kit import DiagnosticError
from languages.applite import Click
from languages.backtestlite import Costs, Market
from languages.backtestlite.synthetic import synthetic_fields
from languages.record import Conditions
from languages.stratlite import Series

MARKET = Market("m", Series(synthetic_fields(60, 0)), Costs(), price_decimals=4)
CONDITIONS = Conditions(market=MARKET, events=[Click(n % 3 % 2) for n in range(9)])
PREFIXES = {
    "p": "let x = 1; print x;\n",
    "s": "lookback 20;\n",
    "a": "state a = 1; state b = 2; label a - b;\n",
}
NAMES = {name[0]: name for name in languages.NAMES}


def analyse(letter, source):
    return languages.find(NAMES[letter]).analyse(source, CONDITIONS)


@pytest.mark.parametrize(
    ("letter", "mistake", "code", "advice"),
    [
        ("s", "if rsi(14) < 30 { signal long; }", "W0201", "write 3000"),
        ("s", "let r = rsi(14); if 70 <= r { signal long; }", "W0201", "write 7000"),
        ("s", "if close(0) > highest(20) { signal long; }", "W0103", "`high(0) >= highest(20)`"),
        ("s", "if lowest(9) > close(0) { signal long; }", "W0103", "`low(0) <= lowest(9)`"),
        ("s", "if close(21) > open(0) { signal long; }", "E0207", "`lookback 21;`"),
        (
            "s",
            "let k = 1; repeat 21 { if high(k) > low(0) { signal long; } k = k + 1; }",
            "W0204",
            "lookback 21",
        ),
        ("s", "if close > open(0) { signal long; }", "E0103", "`close(0)`"),
        ("s", "if position() == long { signal flat; }", "E0101", "write `1` for long"),
        ("s", "if position() == 2 { signal flat; }", "W0103", "from -1 to 1"),
        ("s", "signal long; if position() == 1 { signal flat; }", "W0203", "next open"),
        ("s", "if close(0) > open(0) * 1.02 { signal long; }", "E0001", "`x * 102 / 100`"),
        ("s", "if close(0) > 50000 { signal long; }", "W0202", "is 5.0000 on these candles"),
        ("s", "if volume(0) > 7 { signal long; }", "W0202", "is 7 on these candles"),
        ("s", "if smaa(3) > sma(9) { signal long; }", "E0103", "`sma`"),
        ("s", "if sma(3) > sma(9) { buy; }", "E0101", "`signal long;`"),
        ("p", "repeat 3 { let x = x + 1; }", "W0102", "drop the `let`"),
        ("p", "if x > 0 { let x = 5; }", "W0102", "drop the `let`"),
        ("p", "while x < 3 { x = x + 1; }", "E0101", "`repeat N { if"),
        ("p", "for (let i = 0; i < 3; i++) { print i; }", "E0101", "`let i = 0; repeat N"),
        ("p", "for i in range(3) { print i; }", "E0101", "repeat N"),
        ("p", "repeat 3 { if x > 1 { break; } }", "E0101", "done"),
        ("p", "x += 2;", "E0101", "`x = x + ...;`"),
        ("p", "x++;", "E0101", "`x = x + 1;`"),
        ("p", "if x > 0 and x < 5 { print x; } else { print 0; }", "E0101", "`&&`"),
        ("p", "if not true { print x; }", "E0101", "`!`"),
        ("p", "if x = 1 { print x; }", "E0101", "`==`"),
        ("p", "if x > 0 { print x; };", "E0101", "remove it"),
        (
            "p",
            "if x > 0 { print x; } elif x < 0 { print 0; } else { print 1; }",
            "E0101",
            "`else if`",
        ),
        ("p", "print x\nprint x;", "E0101", "add a `;`"),
        ("p", "pritn x;", "E0101", "`print`"),
        ("p", "let total = 1; print total; if false { print totl; }", "E0201", "`total`"),
        ("p", "print True;", "E0201", "`true`"),
        ("p", "x = true; if false { print x + 1; }", "E0202", "expected an integer"),
        ("p", "if 0 < x < 9 { print x; }", "E0202", "do not chain"),
        ("p", "let spare = 2;", "W0101", "remove it"),
        ("p", "if x > 5 && x < 3 { print x; }", "W0103", "`||`"),
        ("p", "if x > 5 { print 1; } else if x > 9 { print 2; }", "W0103", "put this one first"),
        ("p", "print x % 2 == 2;", "W0103", "from -1 to 1"),
        ("p", "print 5 / (x - 1);", "E0203", "division by zero"),
        ("a", 'label "Sum: " + a + b;', "W0401", "`(a + b)`"),
        ("a", 'button "x" { let row = 1; a = row; }', "E0101", "is a keyword"),
        ("a", "label “Total” + a;", "E0001", "plain ones"),
        ("a", 'button "x" { a = a + 1;\nlabel a;\nlabel b;', "E0101", "`}`"),
        ("a", "button Add { a = a + 1; }", "E0101", "double quotes"),
        ("a", 'label "Left: " + a - b;', "E0303", "parentheses"),
    ],
)
def test_one_mistake_gives_one_finding_that_says_what_to_write(letter, mistake, code, advice):
    (finding,) = analyse(letter, PREFIXES[letter] + mistake).findings
    assert finding.code == code
    assert advice in f"{finding.message} {finding.help}"


def test_every_error_is_found_at_once():
    source = """let a = 1.5;
while a < 3 {
  a += 1;
  print b
}
let c = true + 1;
print c * a;
if c > 1 { print (2; } else { print d; }
"""
    lines = [source.count("\n", 0, each.span[0]) + 1 for each in analyse("p", source).findings]
    assert lines == [1, 2, 3, 4, 5, 6, 8, 8]
    assert len(analyse("s", "if sma(5) > sma(20) && rsi(9) > 0 { signal long; }").findings) == 1
    assert len(analyse("a", 'label x + 1 + y; button "" { z = !3; }').findings) == 4


@pytest.mark.parametrize(
    ("letter", "source"),
    [
        ("p", "let n = 7; if n % 2 == 0 { print 1; } else if n > 9 { print 2; }"),
        ("p", "let d = 0; if d != 0 { print 1 / d; }"),
        ("p", "let x = 1; repeat 2 { if x == x { x = true; } } print !x;"),
        ("s", "lookback 9; if close(0) >= highest(9) || close(9) > highest(9) { signal long; }"),
        (
            "s",
            "lookback 5; let k = 0; repeat 9 { if k < 5 && low(k) > 0 {} k = k + 1; }",
        ),
        ("a", 'state a = 1; state s = ""; button "1" { s = s + a + a; } label "" + a + a + s;'),
    ],
)
def test_a_sound_program_has_no_finding(letter, source):
    assert analyse(letter, source).findings == []


@pytest.mark.parametrize("name", languages.NAMES)
def test_no_run_burns_more_than_the_bound(programs, name):
    language, reached, bounded = languages.find(name), 0, 0
    for source in programs(name, 1500):
        bound, outcome = (
            language.analyse(source, CONDITIONS).fuel_bound,
            language.run(source, CONDITIONS),
        )
        if bound is not None and outcome.fuel_used is not None:
            assert outcome.fuel_used <= bound, source
            bounded, reached = bounded + 1, reached + (outcome.fuel_used == bound)
    assert (bounded > 300, reached > 50) == (True, True)


def test_a_loop_with_no_bound_is_named():
    source = "let n = 27; repeat 9 { n = n * 3 % 1000 + n; } repeat n { print n; }"
    analysis = analyse("p", source)
    assert (analysis.fuel_bound, source[slice(*analysis.unbounded_loop)]) == (None, "repeat n")
    assert analyse("p", "let i = 0; repeat 4 { repeat i { print i; } i = i + 1; }").fuel_bound == 68


@pytest.mark.parametrize("name", languages.NAMES)
def test_damage_is_always_reported_and_never_floods(programs, name):
    language, random, counts = languages.find(name), Random(0), []
    for source in programs(name, 600):
        pieces = re.findall(r'"[^"]*"|\w+|\S', language.format(source).replace("\n", " ¶ "))
        pieces[random.randrange(len(pieces))] = random.choice(
            ["", "", ";", "{", "}", "(", "x", "@", "if"]
        )
        damaged = " ".join(pieces).replace("¶", "\n").replace("= =", "==").replace("! =", "!=")
        damaged = damaged.replace("> =", ">=").replace("& &", "&&").replace("| |", "||")
        errors = language.analyse(damaged, CONDITIONS).errors
        try:
            language.parse(damaged)
        except DiagnosticError as first:
            assert first.diagnostic.span in [each.span for each in errors], damaged
            counts.append(sum(each.code < "E02" for each in errors))
    assert sum(count == 1 for count in counts) > 0.75 * len(counts)


@pytest.mark.parametrize("text", ["{", "}", "@", "x ", "if x {", "/*/**/*/", "print y;", '"\\q'])
def test_a_heap_of_nonsense_gives_a_short_list(text):
    for letter in "pa":
        assert len(analyse(letter, text * (10**6 // len(text) // 8)).findings) <= 200


def test_the_reference_programs_have_no_errors(reference):
    for path in [
        *reference.glob("specs/*"),
        *reference.glob("paper/*/corpus.jsonl"),
        *reference.glob("paper/*/tasks.jsonl"),
    ]:
        language = languages.find(path.stem if path.stem in languages.NAMES else path.parent.name)
        for record in map(json.loads, path.read_text().splitlines()):
            findings = language.check(record.get("ref") or record["source"])
            assert {each.code for each in findings} <= {"W0101", "W0202"}, record["id"]
