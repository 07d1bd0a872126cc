"""Reads a chat request, and writes its reply, in OpenAI's shapes."""

import time
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any
from uuid import uuid4

import languages
from kit.text import excerpt
from languages.applite.script import read_script, script_of
from languages.record import Conditions
from languages.rewards import BadTask
from litetui.errors import UserError
from litetui.generation.candidates import Candidate
from litetui.generation.checks import check_for
from litetui.generation.generate import Request

Json = dict[str, Any]

MOST_CHOICES = 16


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str, **details: object) -> None:
        super().__init__(message)
        code = status.phrase.lower().replace(" ", "_")
        kind = "invalid_request_error" if status < 500 else "server_error"
        self.status, self.body = (
            status,
            {"error": {"message": message, "type": kind, "code": code, **details}},
        )


def model_list() -> Json:
    """The model that a client chooses is the language."""
    models = [
        {"id": name, "object": "model", "created": 0, "owned_by": "litetui"}
        for name in languages.NAMES
    ]
    return {"object": "list", "data": models}


def _language_of(body: Json) -> str:
    if body.get("model") not in languages.NAMES:
        raise Refusal(
            HTTPStatus.NOT_FOUND, f"`model` is the language: one of {', '.join(languages.NAMES)}"
        )
    return str(body["model"])


def request_of(body: Json, conditions: Conditions) -> Request:
    language, wanted = (
        languages.find(_language_of(body)),
        _number(body, "n", int, 1, MOST_CHOICES) or 1,
    )
    given = {
        "seed": _number(body, "seed", int, -(2**63), 2**63),
        "temperature": _number(body, "temperature", int | float, 0, 2),
    }
    options = {name: abs(value) for name, value in given.items() if value is not None}
    expected, script = body.get("expect"), body.get("script")
    try:
        if script is not None:
            script = read_script(script) if isinstance(script, str) else script_of(script)
        check = check_for(language, conditions, None if expected is None else str(expected), script)
        return Request(
            language,
            _spec(body.get("messages")),
            max(8, wanted),
            check=check,
            wanted=wanted,
            **options,
        )
    except (UserError, BadTask) as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from error


def completion(request: Request, passed: list[Candidate]) -> Json:
    choices = [
        {"index": index, "message": _message(each), "finish_reason": "stop", **_verdict(each)}
        for index, each in enumerate(passed)
    ]
    return _envelope(request, "chat.completion") | {"choices": choices}


def chunks(request: Request, passed: list[Candidate]) -> Iterator[Json]:
    """A program is sent only once it has been verified, and so all at once."""
    envelope = _envelope(request, "chat.completion.chunk")
    for index, each in enumerate(passed):
        yield envelope | {
            "choices": [{"index": index, "delta": _message(each), "finish_reason": None}]
        }
        yield envelope | {
            "choices": [{"index": index, "delta": {}, "finish_reason": "stop", **_verdict(each)}]
        }


def _envelope(request: Request, kind: str) -> Json:
    identity = {"id": f"chatcmpl-{uuid4().hex}", "object": kind, "created": int(time.time())}
    return identity | {"model": request.language.name, "seed": request.seed}


def _message(candidate: Candidate) -> Json:
    # As a comment too, for clients that show nothing but the text.
    return {
        "role": "assistant",
        "content": f"// {excerpt(candidate.verdict, 400)}\n{candidate.source}",
    }


def _verdict(candidate: Candidate) -> Json:
    return {"status": candidate.status, "verdict": candidate.verdict}


def _spec(messages: object) -> str:
    for message in reversed(messages) if isinstance(messages, list) else ():
        match message:
            case {"role": "user", "content": str(text)}:
                return text
            case {"role": "user", "content": list(parts)}:
                return " ".join(
                    str(p["text"]) for p in parts if isinstance(p, Mapping) and "text" in p
                )
    raise UserError("`messages` needs a message from the user, which is the spec")


def _number(body: Json, name: str, kind: Any, least: int, most: int) -> Any:
    value = body.get(name)
    if value is not None and not (isinstance(value, kind) and least <= value <= most):
        raise Refusal(HTTPStatus.BAD_REQUEST, f"`{name}` must be a number from {least} to {most}")
    return value
