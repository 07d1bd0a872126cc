import pytest

from kit import DiagnosticError
from languages.applite import App, Box, Button, Input, Label, check
from languages.applite.nodes import leaves
from languages.applite.probing import probe, probe_steps
from languages.applite.rewards import perform

BIG = "x" * 4096


def test_a_render_splices_conditionals_and_numbers_buttons_in_source_order():
    app = App(
        'state s = "hi"; if false { button "a" {} } else { label s + 1 + true; }'
        'row { button "b" {} input s; }'
    )
    assert app.render() == [Label("hi1true"), Box("row", [Button("b", 1), Input("s", "hi")])]


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("n = 1 / 0;", "E0203"),
        ("repeat -1 {}", "E0205"),
        ("repeat 100000 {}", "E0206"),
        ("repeat 20 { s = s + s; }", "E0211"),
    ],
)
def test_an_event_that_faults_changes_nothing(ending, code):
    app = App(f'state n = 1; state s = "a"; label s + n; button "" {{ n = 2; s = "b"; {ending} }}')
    with pytest.raises(DiagnosticError, match=code):
        app.click(0)
    assert app.state == {"n": 1, "s": "a"}
    assert app.render()[0] == Label("a1")


def test_string_state_is_bounded_for_clicks_and_typing():
    full = "".join(f'state s{n} = "{BIG}";' for n in range(16))
    app = App(full + 'state last = ""; button "" { last = "x"; }')
    for event in (lambda: app.click(0), lambda: app.type("last", "x")):
        with pytest.raises(DiagnosticError, match="E0212"):
            event()
    assert app.state["last"] == ""


def test_typed_text_is_cut_at_a_character():
    app = App('state s = ""; state n = 0;')
    app.type("s", "世" * 2000)
    assert app.state["s"] == "世" * 1365
    for event in (lambda: app.type("n", "1"), lambda: app.click(0), lambda: app.click(-1)):
        with pytest.raises(DiagnosticError, match="E0213"):
            event()


def test_a_render_is_bounded():
    source = f'state s = "{BIG}";' + "label s;" * 256
    assert len(App(source).render()) == 256
    with pytest.raises(DiagnosticError, match="E0214"):
        App(source + "label 1;").render()


def test_a_render_burns_one_for_each_widget_and_expression_node():
    app = App(
        'state s = ""; row { label 1 + 2; input s; } if false { label 1; } button "" { s = s; }'
    )
    app.render()
    assert app.fuel.used == 9


def test_strings_assign_and_compare_by_value():
    app = App(
        'state a = "x"; state b = "y"; state same = false;'
        'button "" { let kept = a; a = b + a + a; b = kept; same = b == "x" && a != b; }'
    )
    app.click(0)
    assert app.state == {"a": "yxx", "b": "x", "same": True}


@pytest.mark.parametrize(
    ("source", "code", "place"),
    [
        ("state a = 1; state a = 2;", "E0301", "a"),
        ('button "" { x = y; }', "E0302", "x"),
        ('state n = 0; button "" { n = "1"; }', "E0303", '"1"'),
        ('if false { label "a" < "b"; }', "E0303", '"a" < "b"'),
        ("state n = 0; input n;", "E0303", "n"),
        ("label 0x10;", "E0003", "0x10"),
        pytest.param(f'state s = "{BIG}x";', "E0211", f'"{BIG}x"', id="long"),
    ],
)
def test_static_errors(source, code, place):
    finding = next(each for each in check(source) if each.severity == "error")
    assert (finding.code, source[slice(*finding.span)]) == (code, place)


def test_a_probe_shows_what_running_each_of_its_events_shows():
    source = """
        state n = 0; state name = ""; state kept = "";
        label n; label kept; input name;
        button "Next" { n = (n + 1) % 3; }
        if n > 0 { button "Keep" { kept = name; } }
    """
    app, steps = App(source), probe_steps(App(source))
    screens = [[*leaves(app.render())]]
    for step in steps:
        assert perform(step, app, screens[-1]) is None
        screens.append([*leaves(app.render())])
    replayed = [(n.text, kept.text, name.text) for n, kept, name, *_ in screens]
    assert [(*labels, *inputs) for labels, _, inputs in probe(App(source))] == replayed
    assert 5 < len(set(replayed)) < len(replayed) / 2
