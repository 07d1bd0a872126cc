"""Of the bundled model, or else the tuned one that `LITETUI_BENCH_MODEL` names."""

import os
import statistics
import time
from contextlib import closing, suppress
from threading import Event, Timer

from measuring import Row, command_seconds, peak_megabytes, seconds

import languages
from kit import Cancelled
from languages.record import Conditions
from litetui.conversion.resolve import resolve
from litetui.curriculum.validation import validation_tasks
from litetui.generation.generate import Request, generate
from litetui.generation.prompt import MAX_PROGRAM_TOKENS, TEMPERATURE, TOP_K, prompt_segments
from litetui.generation.sampling import open_model

SPECS, CANDIDATES = 12, 8


def looping_seconds(path, specs):
    """The usual way. It keeps the prompt between samples, and has no grammar to slow it."""
    from llama_cpp import Llama

    from litetui.generation.llama import thread_count

    llama = Llama(
        path, n_threads=thread_count(), n_threads_batch=thread_count(), n_ctx=1024, verbose=False
    )
    options = {
        "max_tokens": MAX_PROGRAM_TOKENS,
        "temperature": TEMPERATURE,
        "top_k": TOP_K,
        "top_p": 1,
        "min_p": 0,
    }
    llama("warm up", max_tokens=2)
    prompts = ["".join(text for text, _ in prompt_segments("prooflite", spec)) for spec in specs]
    return seconds(
        lambda: [llama(p, seed=n, **options) for p in prompts for n in range(CANDIDATES)]
    )


def cancel_seconds(model, request):
    cancel = Event()
    Timer(0.4, cancel.set).start()
    started = time.perf_counter()
    with suppress(Cancelled):
        generate(model, request, Conditions(cancel=cancel))
    return time.perf_counter() - started - 0.4


def rows():
    path = str(resolve(os.environ.get("LITETUI_BENCH_MODEL") or "bundled", lambda _: None))
    language = languages.find("prooflite")
    specs = [task.spec for task in validation_tasks("prooflite") if len(task.spec) <= 80][::3][
        :SPECS
    ]
    times, distinct = [], []
    with closing(open_model(path)) as model:
        generate(model, Request(language, "warm up", 1), Conditions())
        for spec in specs:
            started = time.perf_counter()
            candidates = generate(model, Request(language, spec, CANDIDATES, 0), Conditions())
            times.append(time.perf_counter() - started)
            distinct.append(len({each.source for each in candidates}))
        cancel = cancel_seconds(model, Request(language, specs[0], 64))
    yield Row(
        f"8 verified candidates, warm, median of {len(specs)} specs",
        statistics.median(times),
        "s",
        2,
    )
    yield Row("  how many are distinct, mean", statistics.mean(distinct), "of 8")
    yield Row(
        "  against looping over Llama(...)",
        looping_seconds(path, specs) / sum(times),
        "times",
        None,
        2.5,
    )
    typical = (
        "generate",
        "prooflite",
        specs[times.index(statistics.median_high(times))],
        "--model",
        path,
        "--seed",
        0,
    )
    yield Row("generate: that median spec, cold", command_seconds(*typical), "s", 4)
    yield Row("  all its processes", peak_megabytes(*typical), "MB", 1000)
    yield Row("a cancel takes effect", cancel, "s", 0.3)
