"""The binary format's numbers and lists."""

from collections.abc import Collection


def unsigned(value: int) -> bytes:
    """LEB128."""
    if value < 0:
        raise ValueError(f"{value} is not unsigned")
    return _groups(value, value.bit_length())


def signed(value: int) -> bytes:
    """LEB128, with room for the sign."""
    return _groups(value, max(value, ~value).bit_length() + 1)


def sized(content: bytes) -> bytes:
    return unsigned(len(content)) + content


def vector(items: Collection[bytes]) -> bytes:
    return unsigned(len(items)) + b"".join(items)


def _groups(value: int, bits: int) -> bytes:
    *early, last = (value >> shift & 0x7F for shift in range(0, max(bits, 1), 7))
    return bytes([*(group | 0x80 for group in early), last])
