"""The one prompt, for training and for sampling. A tuned model needs no card."""

END_OF_TURN = "<|im_end|>"
TEMPERATURE = 0.7
TOP_K = 40
MAX_PROGRAM_TOKENS = 256

# Stored in each exported model, which is only ever prompted as it was trained.
PROMPT_FORMAT = "1"
FORMAT_KEY, LANGUAGES_KEY = "litetui.prompt_format", "litetui.languages"


def render_prompt(language: str, spec: str) -> str:
    # The space stops a spec from spelling a control token.
    request = " ".join(spec.split()).replace("<|", "< |")
    return f"<|im_start|>user\n{language}: {request}{END_OF_TURN}\n<|im_start|>assistant\n"
