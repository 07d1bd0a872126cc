"""Prompts a model that we did not tune, and finds the program in its reply."""

import re

from languages.record import Language

_FENCED = re.compile(r"```[^\n`]*\n(.*?)(?:```|\Z)", re.DOTALL)
_THOUGHT = re.compile(r"\A.*</think>", re.DOTALL)


def system_prompt(language: Language) -> str:
    return (
        f"{language.card}\nWrite the {language.name} program that the user asks for. "
        "Reply with the program and nothing else."
    )


def program_in(reply: str) -> str:
    answer = _THOUGHT.sub("", reply)
    fenced = _FENCED.search(answer)
    return (fenced[1] if fenced else answer).strip()
