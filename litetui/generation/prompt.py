"""The one prompt of our own models, for training and for sampling. They need no card."""

import unicodedata

END_OF_TURN = "<|im_end|>"
# The first is right more often. The second is for when other answers are wanted.
TEMPERATURE, VARIED_TEMPERATURE = 0.4, 0.7
TOP_K = 40
MAX_PROGRAM_TOKENS = 400
MAX_SPEC_CHARACTERS = 2000

# Stored in each exported model, which is only ever prompted as it was trained.
PROMPT_FORMAT = "1"
FORMAT_KEY, LANGUAGES_KEY = "litetui.prompt_format", "litetui.languages"

# Text, and whether it is the template's own, in which alone control tokens count.
Segment = tuple[str, bool]


def plain_spec(spec: str) -> str:
    """On one line. The added space stops it from spelling a chat's control token."""
    text = unicodedata.normalize("NFC", spec.encode(errors="replace").decode())
    words = "".join(" " if unicodedata.category(each) == "Cc" else each for each in text).split()
    return " ".join(words).replace("<|", "< |")


def prompt_segments(language: str, spec: str) -> list[Segment]:
    return [
        ("<|im_start|>user\n", True),
        (f"{language}: {plain_spec(spec)}", False),
        (f"{END_OF_TURN}\n<|im_start|>assistant\n", True),
    ]
