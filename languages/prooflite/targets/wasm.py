"""Compiles prooflite to a WASI command that meters its own fuel. Every value is an i64."""

from kit import CapabilityTable, compile_error
from kit.budgets import INT_MAX, Fuel
from kit.hashing import hex64
from kit.modlite import Module, ModuleError, Type
from languages.prooflite.hosts import NO_HOST, Host, read_table
from languages.prooflite.runner import DEFAULT_FUEL, DEFAULT_OUTPUT_BYTES
from languages.prooflite.targets import typed
from languages.prooflite.targets.typed import TypedProgram
from languages.prooflite.targets.wasi_runtime import Runtime

_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt_s", "<=": "le_s", ">": "gt_s", ">=": "ge_s"}


def build_wasm(
    source: str,
    *,
    host: Host = NO_HOST,
    fuel: int = DEFAULT_FUEL,
    output_bytes: int = DEFAULT_OUTPUT_BYTES,
) -> bytes:
    """Raises `DiagnosticError` for a program that it cannot compile faithfully."""
    table = read_table(host)
    program, module = TypedProgram(source, table), Module()
    try:
        runtime = Runtime(module, table, Fuel(fuel).limit, output_bytes)
        _Compiler(module, runtime, program).compile()
        _add_manifest(module, table)
        return module.encode()
    except ModuleError as error:
        raise compile_error("E0402", f"this does not fit in a wasm module: {error}") from None


def _add_manifest(module: Module, table: CapabilityTable) -> None:
    module.custom_section("caplite.manifest", table.manifest().encode())
    module.custom_section("caplite.manifest_hash", hex64(table.manifest_hash()).encode())


class _Compiler:
    def __init__(self, module: Module, runtime: Runtime, program: TypedProgram) -> None:
        self._runtime, self._program = runtime, program
        # The variables, then one for a host's boolean.
        self._body = module.function(own=[*[Type.I64] * program.slots, Type.I32])
        module.export("_start", "function", self._body.index)
        # Fuel for nodes since the last instruction that could branch, print or fault.
        self._owed = 0

    def compile(self) -> None:
        self._block(self._program.body)
        self._paid(self._runtime.finish)

    def _paid(self, text: str) -> None:
        if self._owed:
            self._body.write(f"i64.const {self._owed} {self._runtime.burn_nodes}")
        self._owed = 0
        self._body.write(text)

    def _block(self, body: list[typed.Statement]) -> None:
        for node in body:
            self._owed += 1
            match node:
                case typed.Store(slot, value):
                    self._value(value)
                    self._body.write(f"local.set {slot}")
                case typed.Show(value, is_boolean):
                    self._value(value)
                    runtime = self._runtime
                    self._paid(runtime.print_boolean if is_boolean else runtime.print_integer)
                case typed.Choice():
                    self._choice(node)
                case typed.Loop():
                    self._loop(node)

    def _choice(self, node: typed.Choice) -> None:
        self._body.write("block")
        for condition, body in node.arms:
            self._value(condition)
            self._paid("i32.wrap_i64 if")
            self._block(body)
            self._paid("br 1 end")
        self._block(node.otherwise)
        self._paid("end")

    def _loop(self, node: typed.Loop) -> None:
        self._value(node.count)
        slot, negative = node.slot, self._runtime.fault("E0205")
        self._paid(f"local.tee {slot} i64.const 0 i64.lt_s if {negative} end")
        self._paid(f"loop local.get {slot} i64.const 0 i64.ne if")
        self._owed += 1
        self._block(node.body)
        self._paid(f"local.get {slot} i64.const 1 i64.sub local.set {slot} br 1 end end")

    def _value(self, node: typed.Expression) -> None:
        write = self._body.write
        match node:
            case typed.Constant(value):
                self._owed += 1
                write(f"i64.const {value}")
            case typed.Variable(slot):
                self._owed += 1
                write(f"local.get {slot}")
            case typed.Prefix(operator, operand):
                self._owed += 1
                self._value(operand)
                write("i64.const -1" if operator == "-" else "i64.const 0")
                self._apply("*" if operator == "-" else "==")
            case typed.Chain(first, operations):
                self._owed += len(operations)
                self._value(first)
                for operator, right in operations:
                    self._operation(operator, right)
            case typed.HostCall():
                self._call(node)
            case typed.Fault(code, fuel, operands):
                self._owed += fuel
                for operand in operands:
                    self._value(operand)
                self._paid(self._runtime.fault(code))

    def _operation(self, operator: str, right: typed.Expression) -> None:
        if operator in ("&&", "||"):
            self._paid(f"{'i32.wrap_i64' if operator == '&&' else 'i64.eqz'} if:i64")
            self._value(right)
            self._paid(f"else i64.const {int(operator == '||')} end")
        else:
            self._value(right)
            self._apply(operator)

    def _apply(self, operator: str) -> None:
        if operator in _COMPARISONS:
            self._body.write(f"i64.{_COMPARISONS[operator]} i64.extend_i32_u")
        else:
            self._paid(self._runtime.arithmetic[operator])

    def _call(self, node: typed.HostCall) -> None:
        capability, runtime, spare = node.capability, self._runtime, self._program.slots
        self._owed += 1
        for argument, kind in zip(node.arguments, capability.params, strict=True):
            self._value(argument)
            self._body.write("i32.wrap_i64" if kind == "bool" else "")
        # No tank holds INT_MAX once the call itself is paid for.
        self._paid(f"i64.const {min(capability.cost, INT_MAX)} {runtime.burn_cost}")
        self._body.write(f"call {runtime.capabilities[capability.name]}")
        if capability.result == "bool":
            self._body.write(f"local.tee {spare} i32.const 1 i32.gt_u if {runtime.fault('E0209')}")
            self._body.write(f"end local.get {spare} i64.extend_i32_u")
