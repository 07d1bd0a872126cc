"""The sampling process. It reads one JSON request, and writes a JSON line after each token."""

import json
import sys
from typing import Any

from litetui.errors import UserError
from litetui.generation.llama import Model
from litetui.generation.prompt import FORMAT_KEY, LANGUAGES_KEY, PROMPT_FORMAT, render_prompt


def _sample(request: dict[str, Any]) -> None:
    path, language = request["model"], request["language"]
    model = Model(path, request["count"])
    if model.metadata(FORMAT_KEY) != PROMPT_FORMAT:
        raise UserError(
            f"{path} was not made by `litetui train`, so it knows none of the languages"
        )
    if language not in (known := model.metadata(LANGUAGES_KEY).split()):
        raise UserError(f"{path} was trained on {', '.join(known)}, and not on {language}")
    prompt = model.tokenize(render_prompt(language, request["spec"]))
    for ended in model.sample(prompt, request["seed"]):
        samples = [[model.text_of(each.tokens), each.logprob, each.finished] for each in ended]
        print(json.dumps({"samples": samples}), flush=True)


if __name__ == "__main__":
    try:
        _sample(json.load(sys.stdin))
    except UserError as error:
        print(json.dumps({"error": str(error)}))
