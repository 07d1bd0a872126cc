from pathlib import Path
from runpy import run_path

import pytest

HERE = Path(__file__).parent
SUBJECTS = run_path(HERE / "subjects.py")["SUBJECTS"]


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_seeds_and_all_that_fuzzing_found_hold(name):
    check, seeds = SUBJECTS[name]
    found = [path.read_bytes() for path in HERE.glob(f"found/{name}-*")]
    for content in [*map(str.encode, seeds()), *found]:
        check(content)
