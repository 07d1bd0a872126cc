"""Which names a block assigns, and whether it only counts with them."""

from languages.core.tree import Assign, Binary, Broken, If, Literal, Name, Repeat, Statement

# By name: the most that one pass can lower it and raise it, or None if it can become anything.
Writes = dict[str, tuple[int, int] | None]


def writes_of(
    body: list[Statement], writes: Writes | None = None, *, looped: bool = False
) -> Writes:
    writes = {} if writes is None else writes
    for node in body:
        if isinstance(node, Assign):
            name, step = node.target.name, None if looped else _step(node)
            so_far = writes.get(name, (0, 0))
            if so_far is None or step is None:
                writes[name] = None
            else:
                writes[name] = so_far[0] + min(step, 0), so_far[1] + max(step, 0)
        elif isinstance(node, Repeat):
            writes_of(node.body, writes, looped=True)
        elif isinstance(node, If):
            for block in (*(block for _, block in node.arms), node.otherwise):
                writes_of(block, writes, looped=looped)
        elif isinstance(node, Broken):
            for block in node.blocks:
                writes_of(block, writes, looped=True)
    return writes


def _step(node: Assign) -> int | None:
    match node.value:
        case Binary(_, "+" | "-" as sign, Name(_, node.target.name), Literal(_, int(step))):
            return step if sign == "+" else -step
    return None
