"""How much an app may use. Text is counted in UTF-8 bytes."""

DEFAULT_FUEL = 100_000
MAX_STRING_BYTES = 4096
MAX_STATE_BYTES = 65_536
MAX_RENDER_BYTES = 1 << 20
