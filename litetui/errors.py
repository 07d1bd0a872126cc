"""The one exception that reaches users as a message, not a traceback."""


class UserError(Exception):
    """Bad usage, an unreadable input, or something missing. The message names the cause."""


def describe(error: UserError | OSError) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
