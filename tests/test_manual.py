import ast
import re
from pathlib import Path

import pytest

import languages
from litetui.candles.markets import conditions_for

ROOT = Path(__file__).parent.parent


def blocks(text, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found
    return found


def test_the_api_page_and_its_fourth_language_run():
    names = {}
    for block in blocks((ROOT / "docs" / "python-api.md").read_text(), "python"):
        exec(block, names)
    assert names["tally"]("add 6 * 7 show") == "42\n"


@pytest.mark.parametrize("name", languages.NAMES)
def test_the_program_on_each_card_passes(name):
    language = languages.find(name)
    for source in blocks(language.card, name):
        assert language.examine(source, conditions_for([name])).rung == "ok"


def test_every_diagnostic_code_is_in_the_manual():
    sources = [path for package in ("kit", "languages") for path in (ROOT / package).rglob("*.py")]
    used = {code for path in sources for code in re.findall(r"[EW]0\d{3}", path.read_text())}
    assert used == set(re.findall(r"[EW]0\d{3}", (ROOT / "docs" / "languages.md").read_text()))


@pytest.mark.parametrize(("package", "above"), [("kit", {"languages"}), ("languages", set())])
def test_imports_point_one_way(package, above):
    imported = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [node.module] if hasattr(node, "module") else [a.name for a in node.names]
                imported |= {module.partition(".")[0] for module in modules}
    assert "kit" in imported
    assert not imported & {*above, "litetui", "textual", "torch", "llama_cpp"}
