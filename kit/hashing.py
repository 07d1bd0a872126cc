"""FNV-1a-64, the hash of manifests and equity curves. It detects drift, not forgery."""

FNV_OFFSET = 0xCBF29CE484222325
FNV_PRIME = 0x100000001B3


def fnv1a64(data: bytes) -> int:
    digest = FNV_OFFSET
    for byte in data:
        digest = ((digest ^ byte) * FNV_PRIME) & 0xFFFFFFFFFFFFFFFF
    return digest


def hex64(digest: int) -> str:
    return f"0x{digest:016x}"
