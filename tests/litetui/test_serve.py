import json
import subprocess
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from threading import Event

import openai
import pytest

from litetui.processes import module_command
from litetui.serving.server import MAX_WAITING

ASK = {
    "model": "prooflite",
    "messages": [
        {"role": "system", "content": "be brief"},
        {"role": "user", "content": "Add 12 and 7"},
    ],
}


@contextmanager
def serving(model, *options, key="unused"):
    command = module_command("litetui", "serve", "--port", "0", "--model", model, *options)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            yield openai.OpenAI(
                base_url=server.stdout.readline().strip(), api_key=key, max_retries=0
            )
        finally:
            server.terminate()
    assert server.returncode == 0


def test_the_official_client_gets_verified_programs_and_their_verdicts(tiny_model, cli):
    with serving(tiny_model) as client:
        assert [model.id for model in client.models.list()] == ["prooflite", "stratlite", "applite"]
        create = client.chat.completions.create
        reply = create(**ASK, n=3, seed=1, extra_body={"expect": 19})
        assert [(c.index, c.status) for c in reply.choices] == [(n, "checked") for n in range(3)]
        for choice in reply.choices:
            assert choice.message.content.startswith(f"// {choice.verdict}\n")
            assert cli("run", "-", stdin=choice.message.content).out == "19\n"
        streamed = ["", "", ""]
        for chunk in create(**ASK, n=3, seed=1, extra_body={"expect": 19}, stream=True):
            streamed[chunk.choices[0].index] += chunk.choices[0].delta.content or ""
        assert streamed == [choice.message.content for choice in reply.choices]
        assert "not checked against your intent" in create(**ASK, seed=1).choices[0].verdict
        with pytest.raises(openai.UnprocessableEntityError, match="nothing passed"):
            create(**ASK, extra_body={"expect": "-5"})


def status_of(client, **changes):
    try:
        client.chat.completions.create(**ASK | changes)
    except openai.APIStatusError as error:
        json.dumps(error.body["message"])
        return error.status_code
    return 200


def test_what_it_refuses(endpoint):
    with serving(endpoint(lambda _: "print 12 + 7;")[0]) as client:
        refusals = [
            (200, {"extra_headers": {"Origin": "http://localhost:3000"}}),
            (403, {"extra_headers": {"Origin": "https://localhost.example"}}),
            (403, {"extra_headers": {"Origin": "null"}}),
            (403, {"extra_headers": {"Host": "rebound.example"}}),
            (404, {"model": "gpt"}),
            (400, {"messages": []}),
            (400, {"n": 1000}),
            (400, {"extra_body": {"script": "click x"}}),
            (413, {"messages": [{"role": "user", "content": "x" * 300_000}]}),
        ]
        assert [status_of(client, **each) for _, each in refusals] == [
            status for status, _ in refusals
        ]


def test_a_full_queue_turns_requests_away(endpoint):
    go = Event()
    url, _ = endpoint(lambda _: go.wait() and "print 12 + 7;")
    with serving(url) as client, ThreadPoolExecutor(MAX_WAITING + 2) as pool:
        results = as_completed([pool.submit(status_of, client) for _ in range(MAX_WAITING + 2)])
        first = next(results).result()
        go.set()
        assert [first, *(each.result() for each in results)] == [429] + [200] * (MAX_WAITING + 1)


def test_only_loopback_goes_without_a_key(endpoint, cli):
    url, _ = endpoint(lambda _: "print 12 + 7;")
    ran = cli("serve", "--host", "0.0.0.0", "--model", url)
    assert (ran.status, "needs a key" in ran.err) == (2, True)
    with serving(url, "--key", "right", key="right") as client:
        assert [status_of(client), status_of(client.with_options(api_key="wrong"))] == [200, 401]
