"""Assembles EVM code. A faulty build is an error, and never wrong bytes."""

from kit.evmlite.opcodes import OPCODES, PUSH0, WORD

# EIP-170.
MAX_CONTRACT_BYTES = 24_576
_LABEL_BYTES = 2


class AssemblyError(ValueError):
    pass


class Assembly:
    def __init__(self) -> None:
        self._code = bytearray()
        self._labels: dict[str, int] = {}
        # Where each use of a label waits for the second pass.
        self._uses: list[tuple[int, str]] = []
        self._error: AssemblyError | None = None

    def write(self, text: str) -> None:
        """Opcodes by name; a number to push it; `name:` to place a label and `@name` to push it."""
        try:
            for word in text.split():
                self._word(word)
        except AssemblyError as error:
            # Whoever goes on after it must not get the half that was written.
            self._error = error
            raise

    def finish(self) -> bytes:
        if self._error:
            raise self._error
        for place, name in self._uses:
            if name not in self._labels:
                raise AssemblyError(f"the label `{name}` was never placed")
            if self._labels[name] >> 8 * _LABEL_BYTES:
                raise AssemblyError(f"the code is {len(self._code):,} bytes, too long for PUSH2")
            self._code[place : place + _LABEL_BYTES] = self._labels[name].to_bytes(_LABEL_BYTES)
        return bytes(self._code)

    def _word(self, word: str) -> None:
        if word.endswith(":"):
            if word[:-1] in self._labels:
                raise AssemblyError(f"the label `{word[:-1]}` is placed twice")
            self._labels[word[:-1]] = len(self._code)
            self._code.append(OPCODES["JUMPDEST"].byte)
        elif word.startswith("@"):
            self._uses.append((len(self._code) + 1, word[1:]))
            self._code += bytes([PUSH0 + _LABEL_BYTES]) + bytes(_LABEL_BYTES)
        elif word in OPCODES and not word.startswith("PUSH"):
            self._code.append(OPCODES[word].byte)
        else:
            self._code += _push(word)


def deployment(runtime: bytes) -> bytes:
    """The creation code of a contract whose code is `runtime`. It takes no payment."""
    if len(runtime) > MAX_CONTRACT_BYTES:
        raise AssemblyError(
            f"the contract is {len(runtime):,} bytes, and a chain takes {MAX_CONTRACT_BYTES:,}"
        )
    if runtime.startswith(b"\xef"):
        raise AssemblyError("no contract may begin with the byte 0xEF")
    wrapper = Assembly()
    wrapper.write("CALLVALUE ISZERO @unpaid JUMPI 0 0 REVERT")
    wrapper.write(f"unpaid: {len(runtime)} DUP1 DUP1 CODESIZE SUB 0 CODECOPY 0 RETURN")
    return wrapper.finish() + runtime


def _push(word: str) -> bytes:
    """In as few bytes as hold it. A negative number is pushed as its two's complement."""
    try:
        value = int(word, 0)
    except ValueError:
        raise AssemblyError(f"`{word}` is no opcode, number or label") from None
    if not -WORD // 2 <= value < WORD:
        raise AssemblyError(f"{word} does not fit in 256 bits")
    content = (value % WORD).to_bytes(32).lstrip(b"\0")
    return bytes([PUSH0 + len(content)]) + content
