"""Agreement with the paper's implementation, through the command line."""

import json

import pytest

import languages


def trimmed(found, expected):
    """`found`, without the keys that `expected` does not ask about."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: trimmed(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return [*map(trimmed, found, expected)]
    return found


@pytest.mark.parametrize("name", languages.NAMES)
def test_every_case_matches(cli, reference, name):
    folder = reference / "conformance"
    market = ["--candles", folder / "candles.csv", "--fee-ticks", 150, "--slippage-ticks", 30]
    path = folder / f"{name}.jsonl"
    ran = cli("run", "--batch", name, path, *(market if name == "stratlite" else []))
    cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert ran.status == 0
    assert len(cases) > 1000
    for case, line in zip(cases, ran.out.splitlines(), strict=True):
        assert trimmed(json.loads(line), case["expect"]) == case["expect"], case["id"]
