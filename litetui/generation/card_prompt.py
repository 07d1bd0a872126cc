"""Prompts a model that we did not tune, and finds the program in its reply."""

import re

import languages
from languages.record import Language
from litetui.generation.prompt import plain_spec
from litetui.generation.sampling import Order

Message = dict[str, str]

_EXAMPLES = 3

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


def conversation(order: Order) -> list[Message]:
    """The card, the nearest verified examples as earlier turns, the spec, and any repair."""
    from litetui.curriculum.nearest import nearest_examples

    turns = [("system", system_prompt(languages.find(order.language)))]
    for example in reversed(nearest_examples(order.language, order.spec, _EXAMPLES)):
        turns += ("user", example.spec), ("assistant", example.program)
    turns.append(("user", plain_spec(order.spec)))
    if order.repair:
        source, diagnostic = (text.replace("<|", "< |") for text in order.repair)
        mend = f"That was rejected:\n{diagnostic[:600]}\nWrite the whole program, corrected."
        turns += ("assistant", source.strip()[:1500]), ("user", mend)
    return [{"role": role, "content": content} for role, content in turns]
