"""The functions that every built module has: its meter, checked arithmetic, output and exits."""

from kit import CapabilityTable
from kit.budgets import INT_MIN
from kit.modlite import PAGE_BYTES, Module, Type
from languages.prooflite.runner import CLIPPED

I32, I64 = Type.I32, Type.I64
WASI = "wasi_snapshot_preview1"
FAULTS = {
    "E0201": "a name is not defined",
    "E0202": "a value has the wrong type",
    "E0203": "division by zero",
    "E0204": "the result does not fit in 64 bits",
    "E0205": "`repeat` has a negative count",
    "E0206": "out of fuel",
    "E0207": "a call names no capability of the host",
    "E0208": "a call has the wrong arguments",
    "E0209": "the host did not return the boolean that it declares",
}
_STDOUT, _STDERR, _TRY_AGAIN = 1, 2, 6
_FAULTED, _UNWRITTEN = 1, 2
# The memory: what `fd_write` reads and writes, a number's digits, fixed texts, then the output.
_VECTOR, _WRITTEN, _DIGITS_END, _TEXTS, _OUTPUT = 0, 8, 48, 48, 1024


class Runtime:
    """Its attributes that are text are instructions, which call one of its functions."""

    def __init__(self, module: Module, table: CapabilityTable, fuel: int, room: int) -> None:
        """`room` is for the output, in bytes."""
        self._module, self._texts = module, bytearray()
        fd_write = module.import_function(WASI, "fd_write", [I32] * 4, [I32])
        self._exit = f"call {module.import_function(WASI, 'proc_exit', [I32])} unreachable"
        self.capabilities = module.import_table(table, {"i64": I64, "bool": I32})
        module.export("memory", "memory", module.memory((_OUTPUT + room) // PAGE_BYTES + 1))
        self._fuel = module.global_variable(I64, fuel)
        self._end = module.global_variable(I32, _OUTPUT)
        self._is_clipped = module.global_variable(I32, 0)
        self._send, self._spell = self._sending(fd_write), self._spelling()
        self._finishing(fuel)
        self._metering()
        self._printing(_OUTPUT + room)
        self.arithmetic = self._checking()
        module.data(_TEXTS, bytes(self._texts))

    def fault(self, code: str) -> str:
        return f"{self._text(f'error[{code}]: {FAULTS[code]}')} {self._fail} unreachable"

    def _function(self, params: list[Type], results: list[Type], own: list[Type], text: str) -> str:
        body = self._module.function(params, results, own)
        body.write(text)
        return f"call {body.index}"

    def _text(self, text: str, ending: str = "\n") -> str:
        """Pushes where it starts and ends."""
        content = (text + ending).encode()
        self._texts += b"" if content in self._texts else content
        start = _TEXTS + self._texts.index(content)
        return f"i32.const {start} i32.const {start + len(content)}"

    def _sending(self, fd_write: int) -> str:
        """(start, end, file). A write may take only a part, or be put off."""
        text = f"""
            loop local.get 0 local.get 1 i32.lt_u if
              i32.const {_VECTOR} local.get 0 i32.store
              i32.const {_VECTOR + 4} local.get 1 local.get 0 i32.sub i32.store
              local.get 2 i32.const {_VECTOR} i32.const 1 i32.const {_WRITTEN} call {fd_write}
              local.tee 3 i32.const {_TRY_AGAIN} i32.eq br_if 1
              local.get 3 if i32.const {_UNWRITTEN} {self._exit} end
              local.get 0 i32.const {_WRITTEN} i32.load i32.add local.set 0
              br 1
            end end"""
        return self._function([I32, I32, I32], [], [I32], text)

    def _spelling(self) -> str:
        """(number) gives the start and end of its line."""
        put = "local.get 2 i32.const 1 i32.sub local.tee 2 {} i32.store8".format
        digit = f"local.get 1 i64.const 10 i64.rem_u i32.wrap_i64 i32.const {ord('0')} i32.add"
        is_negative = "local.get 0 i64.const 0 i64.lt_s"
        # Read as unsigned, the size of the lowest integer is right too.
        text = f"""
            i32.const {_DIGITS_END} local.set 2 {put("i32.const 10")}
            i64.const 0 local.get 0 i64.sub local.get 0 {is_negative} select local.set 1
            loop {put(digit)}
              local.get 1 i64.const 10 i64.div_u local.tee 1 i64.const 0 i64.ne br_if 0
            end
            {is_negative} if {put(f"i32.const {ord('-')}")} end
            local.get 2"""
        return f"{self._function([I64], [I32], [I64, I32], text)} i32.const {_DIGITS_END}"

    def _finishing(self, fuel: int) -> None:
        used = self._module.function([], [I64])
        used.write(f"i64.const {fuel} global.get {self._fuel} i64.sub")
        self._module.export("fuel_used", "function", used.index)
        tell = f"i32.const {_STDERR} {self._send}"
        text = f"""
            i32.const {_OUTPUT} global.get {self._end} i32.const {_STDOUT} {self._send}
            global.get {self._is_clipped} if {self._text(f"note: {CLIPPED}")} {tell} end
            {self._text("fuel used: ", "")} {tell} call {used.index} {self._spell} {tell}"""
        self.finish = self._function([], [], [], text)
        text = f"{self.finish} local.get 0 local.get 1 {tell} i32.const {_FAULTED} {self._exit}"
        self._fail = self._function([I32, I32], [], [], text)
        for code in FAULTS:
            self.fault(code)

    def _metering(self) -> None:
        """(amount). Nodes are paid for one by one, so they drain the tank. A cost is paid whole."""
        tank = self._fuel
        self.burn_nodes, self.burn_cost = (
            self._function(
                *([I64], [], []),
                f"""global.get {tank} local.get 0 i64.lt_u if {drain} {self.fault("E0206")} end
                global.get {tank} local.get 0 i64.sub global.set {tank}""",
            )
            for drain in (f"i64.const 0 global.set {tank}", "")
        )

    def _printing(self, limit: int) -> None:
        end = self._end
        text = f"""
            loop
              global.get {end} i32.const {limit} i32.eq
              if i32.const 1 global.set {self._is_clipped} return end
              global.get {end} local.get 0 i32.load8_u i32.store8
              global.get {end} i32.const 1 i32.add global.set {end}
              local.get 0 i32.const 1 i32.add local.tee 0 local.get 1 i32.lt_u br_if 0
            end"""
        append = self._function([I32, I32], [], [], text)
        self.print_integer = f"{self._spell} {append}"
        no, yes = self._text("false"), self._text("true")
        text = f"local.get 0 i64.eqz if {no} {append} else {yes} {append} end"
        self.print_boolean = self._function([I64], [], [], text)

    def _checking(self) -> dict[str, str]:
        """(left, right), for each operator."""
        a, b, result = "local.get 0", "local.get 1", "local.get 2"
        overflow, is_negative = f"if {self.fault('E0204')} end", "i64.const 0 i64.lt_s"
        too_low = f"{a} i64.const {INT_MIN} i64.eq {b} i64.const -1 i64.eq i32.and {overflow}"
        divisible = f"{b} i64.eqz if {self.fault('E0203')} end {too_low} {a} {b}"
        texts = {
            # A sum has wrapped if it moved the wrong way.
            "+": f"{a} {b} i64.add local.tee 2 {a} i64.lt_s {b} {is_negative} i32.ne {overflow}",
            "-": f"{a} {b} i64.sub local.tee 2 {a} i64.gt_s {b} {is_negative} i32.ne {overflow}",
            "*": f"""{too_low} {a} {b} i64.mul local.set 2
                {b} i64.const 0 i64.ne if {result} {b} i64.div_s {a} i64.ne {overflow} end""",
            "/": f"{divisible} i64.div_s local.set 2",
            "%": f"{divisible} i64.rem_s local.set 2",
        }
        return {
            operator: self._function([I64, I64], [I64], [I64], f"{text} {result}")
            for operator, text in texts.items()
        }
