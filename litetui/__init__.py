"""The litetui application. Its Python API is `kit` and `languages`."""
