"""The commands that the manual shows, run as a reader would run them."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from litetui.cli.arguments import parse_arguments
from litetui.places import DATA

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), ROOT / "models" / "README.md"]
# These take hours, a terminal or an outside service. Other tests run their short forms.
ONLY_PARSED = re.compile(r"litetui (train|watch|sample|candles fetch|select \"|batch)|--edit")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(text for kind, text in blocks(page) if kind == "sh").replace("\\\n", "")
    return re.findall(r"^litetui .*", lines, re.MULTILINE)


def test_the_tour_gives_what_it_shows(cli, merged_once):
    shown = []
    for kind, text in blocks(ROOT / "docs" / "tour.md"):
        if kind != "console":
            Path(text.split()[1]).write_text(text)
        for command, *lines in map(str.splitlines, text.split("$ litetui ")[1:]):
            ran = cli(*shlex.split(command), *["--seed", 0] * command.startswith("generate"))
            shown += [(line, ran.out + ran.err) for line in lines]
    assert len(shown) > 9
    assert [(line, given) for line, given in shown if line not in given] == []


@pytest.mark.parametrize("page", sorted(filter(commands, PAGES)), ids=lambda page: page.stem)
def test_each_command_works(page, cli, merged_once):
    Path("data").symlink_to(DATA)
    for name in ("BTCUSDT-1h-2024-01.csv", "prices.csv"):
        shutil.copy(DATA / "candles" / "synthetic-1h.csv", name)
    shutil.copy(DATA / "validation" / "applite.jsonl", "tasks.jsonl")
    for command in commands(page):
        language = next(iter(re.findall(r"(?:proof|app)lite", command)), "stratlite")
        tasks = map(json.loads, (DATA / "validation" / f"{language}.jsonl").open())
        pool = "".join(json.dumps({"id": t["id"], "source": t["ref"]}) + "\n" for t in tasks)
        Path("pool.jsonl").write_text(pool)
        words = shlex.split(re.sub(r"-n \d+", "-n 5", command.partition(" > ")[0]), comments=True)
        if ONLY_PARSED.search(command):
            assert parse_arguments(words[1:]).command == words[1]
        else:
            ran = cli(*words[1:], *["--seed", 0] * (words[1] == "generate"))
            assert ran.status == 0, (command, ran.err)


def test_each_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
