"""Prompts a GGUF model as it should be prompted, and holds it to a language's grammar."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from llguidance import LLMatcher
from llguidance.llamacpp import lltokenizer_from_vocab

import languages
from litetui.errors import UserError
from litetui.generation.card_prompt import Message, conversation, program_in
from litetui.generation.decoding import Decoder
from litetui.generation.llama import Context, LlamaModel
from litetui.generation.prompt import (
    FORMAT_KEY,
    LANGUAGES_KEY,
    PROMPT_FORMAT,
    Segment,
    prompt_segments,
)
from litetui.generation.sampling import Order, Sample

_LONGEST_SPEC_PROMPT, _LONGEST_CARD_PROMPT = 768, 2816
_PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")


class Writer:
    def __init__(self, path: Path, name: str) -> None:
        self._model = model = LlamaModel(path, name)
        prompt_format = model.metadata(FORMAT_KEY)
        if prompt_format not in ("", PROMPT_FORMAT):
            raise UserError(f"{name} was made by a later litetui: upgrade to use it")
        self.is_tuned = bool(prompt_format)
        context = Context(model, _LONGEST_SPEC_PROMPT if self.is_tuned else _LONGEST_CARD_PROMPT)
        self._decoder = Decoder(model, context)
        if not self._decoder.end_tokens:
            raise UserError(f"{name} has no token that ends a reply")
        # Slices speed up JSON's strings, and take long to prepare.
        self._tokenizer = lltokenizer_from_vocab(
            model.vocabulary, eos_token=self._decoder.end_tokens, slices=[]
        )
        self._matchers: dict[str, LLMatcher] = {}

    def write(self, order: Order, go_on: Callable[[], None]) -> Iterator[list[Sample]]:
        """`go_on` is called between steps, and may raise."""
        matcher = self._matcher(order.language) if order.grammar else None
        prompt = self._model.tokenize(self._segments(order))
        for samples in self._decoder.decode(prompt, order, matcher, go_on):
            is_program = order.grammar or self.is_tuned
            yield (
                samples
                if is_program
                else [s._replace(source=program_in(s.source)) for s in samples]
            )

    def _matcher(self, language: str) -> LLMatcher:
        if language not in self._matchers:
            grammar = LLMatcher.grammar_from_lark(languages.find(language).decoding_grammar)
            self._matchers[language] = LLMatcher(self._tokenizer, grammar, log_level=0)
        return self._matchers[language]

    def _segments(self, order: Order) -> list[Segment]:
        if not self.is_tuned:
            return self._in_its_template(conversation(order))
        if order.language not in (known := self._model.metadata(LANGUAGES_KEY).split()):
            raise UserError(
                f"{self._model.name} was trained on {', '.join(known)}, and not on {order.language}"
            )
        return prompt_segments(order.language, order.spec)

    def _in_its_template(self, messages: list[Message]) -> list[Segment]:
        from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

        start, end = self._model.edge_texts()
        template = self._model.metadata("tokenizer.chat_template") or CHATML_CHAT_TEMPLATE
        marks = [f"\ue000{number}\ue001" for number in range(len(messages))]
        marked = [each | {"content": mark} for each, mark in zip(messages, marks, strict=True)]
        # Some templates refuse a system turn.
        merged = [{"role": "user", "content": f"{marks[0]}\n\n{marks[1]}"}, *marked[2:]]
        turns: Any
        for turns in (marked, merged):
            try:
                text = Jinja2ChatFormatter(template, end, start)(
                    messages=turns, enable_thinking=False
                ).prompt
            except Exception:
                continue
            if all(mark in text for mark in marks):
                pieces = enumerate(_PLACEHOLDER.split(text))
                return [
                    (messages[int(p)]["content"], False) if n % 2 else (p, True) for n, p in pieces
                ]
        raise UserError(f"the chat template of {self._model.name} cannot be used")
