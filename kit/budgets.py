"""The two things that a run may use up: fuel, and bytes of output."""

INT_MAX = 2**63 - 1
INT_MIN = -(2**63)


class Fuel:
    """A tank that is never overdrawn. Ending on exactly zero is fine."""

    def __init__(self, limit: int) -> None:
        if not 0 <= limit <= INT_MAX:
            raise ValueError(f"fuel must be from 0 to {INT_MAX}")
        self.limit = limit
        self.used = 0

    @property
    def remaining(self) -> int:
        return self.limit - self.used

    def burn(self, amount: int) -> bool:
        """Pays `amount` if the tank holds it, and otherwise pays nothing."""
        affordable = amount <= self.remaining
        if affordable:
            self.used += amount
        return affordable


class ByteBudget:
    """Collects text up to a limit in UTF-8 bytes, and remembers whether any was cut."""

    def __init__(self, limit: int) -> None:
        if limit < 0:
            raise ValueError("a byte budget cannot be negative")
        self.limit = limit
        self.clipped = False
        self._kept = bytearray()

    def write(self, text: str) -> None:
        encoded = text.encode(errors="replace")
        room = self.limit - len(self._kept)
        self._kept += encoded[:room]
        self.clipped |= len(encoded) > room

    @property
    def text(self) -> str:
        """What was kept. A character that the limit split is dropped whole."""
        return self._kept.decode(errors="ignore")
