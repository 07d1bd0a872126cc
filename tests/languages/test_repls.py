import languages
from languages.backtestlite import Costs, Market
from languages.backtestlite.synthetic import synthetic_fields
from languages.record import Conditions
from languages.stratlite import Candle, Series

RISING = Series.of(Candle(n, n, n, n, 1) for n in range(1000, 1300))


def session(name, program=""):
    repl = languages.find(name).new_repl()
    conditions = Conditions(market=Market("rising", RISING, Costs(0, 2)))
    return lambda entry, program=program: repl.enter(entry, program, conditions)


def test_prooflite_variables_persist_and_a_fault_changes_none():
    enter = session("prooflite")
    enter("let x = 6; let on = true;")
    reply = enter("x * 7")
    assert (reply.text, reply.fuel_used) == ("42", 3)
    faulted = enter("x = 0; print 1; let y = 1 / x;")
    assert (faulted.text, faulted.error.code) == ("1", "E0203")
    enter("on = x;")
    assert enter(":vars").text == "x = 6, on = 6"
    enter(":reset")
    assert enter("x").error.code == "E0201"
    assert ":vars" in enter(":help").text


def test_stratlite_evaluates_at_a_cursor_that_the_strategy_follows():
    enter = session("stratlite", "lookback 3; var n = 0; n = n + 1; signal long;")
    assert "warming up" in enter(":bar 2").text
    assert enter("sma(3)").error.code == "E0108"
    assert "position long from 1006, target long" in enter(":step 8").text
    enter("let kept = sma(3);")
    assert [enter(entry).text for entry in ("n", "entry_price()")] == ["8", "1006"]
    enter(":step")
    assert [enter(entry).text for entry in ("n", "kept", "close(0)")] == ["9", "1009", "1011"]
    assert enter("close(-1)").error.code == "E0207"
    assert "0 to 299" in enter(":bar 300").refusal
    assert enter("close(0)", program="broken").text == "1011"
    assert "E0101" in enter(":step", program="broken").refusal


def test_applite_drives_the_edited_app():
    enter = session(
        "applite", 'state s = ""; state n = 0; label s + n; button "Add one" { n = n + 1; }'
    )
    enter(":type s hi ")
    assert enter(":click Add one").text == "hi1\n[ Add one ]"
    assert enter('s + "!" + (n + 1)').text == "hi!2"
    assert enter("s < 1").error.code == "E0303"
    assert "no visible button" in enter(":click Other").refusal
    assert enter(":show", program="label 5;").text == "5"


def test_leaping_to_a_bar_or_a_trade_agrees_with_stepping():
    program = """lookback 30; var n = 0; var odd = 0; n = n + position(); odd = n % 2 == 1;
    if ema(9) > sma(30) { signal long; } else { signal flat; }"""
    conditions = Conditions(market=Market("m", Series(synthetic_fields(1500, 0)), Costs.usual()))

    def after(*entries):
        repl = languages.find("stratlite").new_repl()
        return [repl.enter(entry, program, conditions) for entry in entries][-1].text

    assert after(":bar 1200", "sma(20) + n") == after(*[":step 100"] * 10, "sma(20) + n")
    assert after(":bar 1200") == after(*[":step 100"] * 10)
    bar = int(after(":bar 600", ":trade").split()[1].rstrip(":"))
    held = [after(f":bar {each}", "entry_price()") for each in (600, bar - 1, bar)]
    assert held[0] == held[1] != held[2]
