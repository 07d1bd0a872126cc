import pytest
from hypothesis import given
from hypothesis import strategies as st

from kit import Diagnostic, SourceMap, printable


def snippet(source, marked):
    start = source.index(marked)
    report = SourceMap(source, "f").render(Diagnostic("E1", "m", (start, start + len(marked))))
    return [line.split(" | ", 1)[1] for line in report.split("\n")[2:]]


def test_a_report_names_its_file_line_and_column():
    diagnostic = Diagnostic("E0101", "bad", (5, 7), help="mend it")
    assert SourceMap("a\r\nb cd\r\n", "f.x").render(diagnostic) == (
        "error[E0101]: bad\n --> f.x:2:3\n2 | b cd\n  |   ^^\nhelp: mend it"
    )


@pytest.mark.parametrize(
    ("source", "marked", "carets"),
    [
        ("\t\tx = bad;", "bad", " " * 12 + "^^^"),
        ('"世界" + bad', "bad", " " * 9 + "^^^"),
        ("a 世界 b", "世界", "  ^^^^"),
        ("e\u0301 bad", "bad", "  ^^^"),
        ("one {\ntwo }", "{\ntwo }", "    ^"),
    ],
)
def test_carets_follow_display_width(source, marked, carets):
    text, shown = snippet(source, marked)
    assert shown == carets
    assert "\t" not in text


def test_a_long_line_is_cut_around_the_span():
    text, carets = snippet("a" * 100_000 + "#" + "b" * 100_000, "#")
    assert len(text) < 130
    assert text[carets.index("^")] == "#"


@given(st.text(st.characters(max_codepoint=0x2100)), st.data())
def test_no_report_carries_a_control_character(source, data):
    start = data.draw(st.integers(0, len(source)))
    span = start, data.draw(st.integers(start, len(source)))
    report = SourceMap(source, "\x1b[2J").render(Diagnostic("E1", source, span))
    assert "^" in report
    assert not {c for c in report if c < " " or "\x7f" <= c <= "\x9f"} - {"\n", "\t"}


def test_printable_keeps_offsets():
    assert printable("a\x1b[31m\u202eb") == "a␛[31m\ufffdb"
