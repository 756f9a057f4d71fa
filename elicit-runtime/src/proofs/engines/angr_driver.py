"""Follows every path of each harness in the program that started it, and answers in JSON lines.

Whatever is not modelled exactly ends the harness with a problem: a call into another library, a
system call, a write to a static, an address with too many values, or the end of its CPU time.
"""

import gc
import json
import multiprocessing
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import angr
import claripy
from angr.storage import memory_mixins as layers

HEAP, HEAP_SIZE = 0x2000_0000_0000, 1 << 20
RETURN = 0x1000
READ, WRITE = 0b001, 0b010
COVERS = 4
# A symbolic address is followed to all of its values, if they lie this close together.
WIDEST_ADDRESS = 256
MOST_WORKERS = 8
ZERO = claripy.BVV(0, 64)

# The order, the project and a blank state. Workers inherit them, so that angr is loaded once.
LOADED: list[Any] = []


class Problem(Exception):
    """Why a harness is not proved, and the path on which that showed."""

    def __init__(self, why: str, state: Any = None) -> None:
        super().__init__(why)
        self.state = state


def only_value(state: Any, size: Any) -> int:
    values = state.solver.eval_upto(size, 2)
    if len(values) != 1:
        raise Problem("a size is symbolic", state)
    return int(values[0])


def allocate(state: Any, size: int) -> int:
    """Never reuses memory, so what it gives is zeroed and `free` has nothing to do."""
    start: int = state.globals["heap"]
    state.globals["heap"] = start + (size + 15) // 16 * 16
    if state.globals["heap"] > HEAP + HEAP_SIZE:
        raise Problem("the heap is full", state)
    state.globals[start] = size
    return start


def copy(state: Any, to: Any, source: Any, size: Any) -> Any:
    if count := only_value(state, size):
        state.memory.store(to, state.memory.load(source, count))
    return to


def fill(state: Any, to: Any, byte: Any, size: Any) -> Any:
    if count := only_value(state, size):
        state.memory.store(to, claripy.Concat(*[byte[7:0]] * count))
    return to


def compare(state: Any, left: Any, right: Any, size: Any) -> Any:
    count = only_value(state, size)
    if not count:
        return 0
    # Loads are big-endian, so the numbers order as the bytes do.
    left, right = state.memory.load(left, count), state.memory.load(right, count)
    less, same, more = (claripy.BVV(sign, 64) for sign in (-1, 0, 1))
    return claripy.If(left == right, same, claripy.If(claripy.ULT(left, right), less, more))


def reallocate(state: Any, old: Any, size: Any, _: Any) -> Any:
    start, count = only_value(state, old), only_value(state, size)
    return copy(state, allocate(state, count), start, min(count, state.globals.get(start, 0)))


def symbol(state: Any, slot: Any, *_: Any) -> int:
    last = only_value(state, state.memory.load(slot, 16, endness="Iend_LE"))
    width = max(last.bit_length(), 1)
    drawn = claripy.BVS("draw", width)
    state.add_constraints(claripy.ULE(drawn, last))
    state.globals["draws"] += (drawn,)
    state.memory.store(slot, drawn.zero_extend(128 - width), endness="Iend_LE")
    return 0


MODELS = {
    "malloc": lambda state, size, *_: allocate(state, only_value(state, size)),
    "calloc": lambda state, count, size, _: allocate(state, only_value(state, count * size)),
    "realloc": reallocate,
    "free": lambda *_: 0,
    "memcpy": copy,
    "memmove": copy,
    "memset": fill,
    "memcmp": compare,
    "bcmp": compare,
}


class Registers(angr.SimStatePlugin):
    """The registers as little-endian words of 8 bytes, which start as zeros.

    angr's own keeps them in paged memory, and a third of all its time goes to reaching them there.
    """

    def __init__(self, words: dict[int, Any]) -> None:
        super().__init__()
        self.words = words

    def copy(self, _memo: Any = None) -> "Registers":
        return Registers(dict(self.words))

    def locate(self, register: Any, size: Any) -> tuple[int, int]:
        """The offset and the size in bytes of a register, which is given by name or by offset."""
        if isinstance(register, str):
            register, whole = self.state.arch.registers[register]
            return register, size or whole
        if not isinstance(register, int):
            register = only_value(self.state, register)
        return register, size

    def load(self, register: Any, size: Any = None, **_: Any) -> Any:
        offset, size = self.locate(register, size)
        if size == 8 and offset % 8 == 0:
            return self.words.get(offset, ZERO)
        starts = range(offset - offset % 8, offset + size, 8)
        around = claripy.Concat(*(self.words.get(start, ZERO) for start in reversed(starts)))
        low = offset % 8 * 8
        return around[low + size * 8 - 1 : low]

    def store(
        self, register: Any, value: Any, size: Any = None, condition: Any = None, **_: Any
    ) -> None:
        offset, size = self.locate(register, size)
        if isinstance(value, int):
            value = claripy.BVV(value, size * 8)
        if condition is not None:
            value = claripy.If(condition, value, self.load(offset, len(value) // 8))
        if len(value) == 64 and offset % 8 == 0:
            self.words[offset] = value
            return
        end = offset + len(value) // 8
        if below := offset % 8:
            value = value.concat(self.load(offset - below, below))
        if above := -end % 8:
            value = self.load(end, above).concat(value)
        for index, word in enumerate(reversed(value.chop(64))):
            self.words[offset - below + index * 8] = word


class NoCallStack(angr.state_plugins.CallStack):
    """angr's own record of calls. The program returns by the addresses on its real stack."""

    def _manage(self) -> None:
        pass


class Page(layers.UltraPage):
    """Tests its permissions as a number. angr's own builds an expression at each access."""

    @property
    def perm_read(self) -> bool:
        return bool(self.permission_bits.concrete_value & READ)

    @property
    def perm_write(self) -> bool:
        return bool(self.permission_bits.concrete_value & WRITE)


class Memory(
    layers.DataNormalizationMixin,
    layers.SizeNormalizationMixin,
    layers.AddressConcretizationMixin,
    layers.ConditionalMixin,
    layers.StackAllocationMixin,
    layers.ClemoryBackerMixin,
    layers.DictBackerMixin,
    layers.PrivilegedPagingMixin,
    layers.UltraPagesMixin,
    layers.DefaultFillerMixin,
    layers.PagedMemoryMixin,
):
    """angr's memory, without its layers for breakpoints, logs, searches and merging."""

    PAGE_TYPE = Page


class Engine(angr.engines.HooksMixin, angr.engines.HeavyVEXMixin):
    """Runs models and machine code. angr's default engine also logs each step, which is slower."""

    def __init__(self, project: Any) -> None:
        super().__init__(project)
        # claripy is slow to make an expression, and forgets each one that is no longer in use.
        self.known: dict[Any, Any] = {}

    def _handle_vex_const(self, const: Any) -> Any:
        # As keys, 0.0 and -0.0 would be the same.
        if isinstance(const.value, float):
            return super()._handle_vex_const(const)
        key = (const.type, const.value)
        if key not in self.known:
            self.known[key] = super()._handle_vex_const(const)
        return self.known[key]

    def _perform_vex_expr_Op(self, op: str, args: list[Any]) -> Any:
        if any(arg.op != "BVV" for arg in args):
            return super()._perform_vex_expr_Op(op, args)
        key = (op, *(arg.args for arg in args))
        if key not in self.known:
            self.known[key] = super()._perform_vex_expr_Op(op, args)
        return self.known[key]


class Modelled(angr.SimProcedure):
    def run(self, first: Any, second: Any, third: Any) -> Any:
        if "model" not in vars(self):
            raise Problem(f"it calls {self.display_name}, which has no model", self.state)
        return self.model(self.state, first, second, third)


def modelled(name: str, model: Any) -> Modelled:
    procedure = Modelled(display_name=name, prototype="size_t f(size_t, size_t, size_t)")
    if model:
        procedure.model = model
    return procedure


def load(order: dict[str, Any]) -> tuple[Any, Any]:
    """The program where it is loaded now, and a state that can write only its heap and stack."""
    process = f"/proc/{order['process']}"
    path = os.readlink(f"{process}/exe")
    with open(f"{process}/maps") as maps:
        base = next(int(line.split("-")[0], 16) for line in maps if line.rstrip().endswith(path))
    # Without section headers, the symbols and the debug information are left unread.
    options = {"base_addr": base, "discard_section_headers": True}
    project = angr.Project(
        f"{process}/exe",
        auto_load_libs=False,
        use_sim_procedures=False,
        main_opts=options,
        engine=Engine,
    )
    # At each step, angr would look for the nearest symbol, to describe a step that nobody reads.
    project.loader.describe_addr = hex
    for name, relocation in project.loader.main_object.imports.items():
        if relocation.resolvedby:
            project.hook(
                relocation.resolvedby.rebased_addr, modelled(name, MODELS.get(name)), replace=True
            )
    project.hook(order["symbol"], modelled("symbol", symbol))

    # Safe Rust never reads what it has not written, so zeros may stand in for it.
    zeros = angr.options.ZERO_FILL_UNCONSTRAINED_MEMORY
    unused = {
        angr.options.COMPOSITE_SOLVER,
        angr.options.COPY_STATES,
        angr.options.TRACK_CONSTRAINT_ACTIONS,
        angr.options.TRACK_MEMORY_MAPPING,
    }
    angr.SimState.register_default("sym_memory", Memory)
    state = project.factory.blank_state(
        plugins={"registers": Registers({}), "callstack": NoCallStack()},
        add_options={zeros, angr.options.STRICT_PAGE_ACCESS},
        remove_options=angr.options.simplification | unused,
    )
    complete = angr.concretization_strategies.SimConcretizationStrategyRange(WIDEST_ADDRESS)
    state.memory.read_strategies = state.memory.write_strategies = [complete]
    state.memory.map_region(HEAP, HEAP_SIZE, READ | WRITE, init_zero=True)
    # A panic counts itself in a static and in a thread-local, so both of these catch one early.
    for segment in project.loader.main_object.segments:
        if segment.is_writable:
            for page in range(segment.min_addr & ~0xFFF, segment.max_addr, 0x1000):
                state.memory.permissions(page, READ)
    state.regs.fs = 0
    state.globals["heap"], state.globals["draws"] = HEAP, ()
    return project, state


def witness(state: Any, *conditions: Any) -> list[str] | None:
    """Draws that lead down this path, and meet the conditions."""
    if not state.solver.satisfiable(extra_constraints=conditions):
        return None
    state = state.copy()
    state.add_constraints(*conditions)
    draws = []
    for drawn in state.globals["draws"]:
        draws.append(state.solver.eval(drawn))
        state.add_constraints(drawn == draws[-1])
    return [str(draw) for draw in draws]


def explore(project: Any, start: Any, deadline: float, witnesses: list[list[str]]) -> int:
    """Counts the paths, and adds a witness for each cover condition that is met."""
    pending, paths, unmet = [start], 0, set(range(COVERS))
    while pending:
        state = pending.pop()
        if time.process_time() > deadline:
            raise Problem("out of CPU time")
        if state.history.jumpkind.startswith(("Ijk_Sys", "Ijk_Sig", "Ijk_NoDecode", "Ijk_Em")):
            raise Problem(f"it leaves the program ({state.history.jumpkind})", state)
        if state.addr != RETURN:
            try:
                following = project.factory.successors(state)
            except (angr.errors.AngrError, angr.errors.SimError, claripy.ClaripyError) as error:
                raise Problem(f"angr cannot follow it: {error!r}", state) from error
            if following.unconstrained_successors or not following.flat_successors:
                raise Problem("angr lost a path", state)
            pending += following.flat_successors
            continue
        paths += 1
        result = state.regs.rax
        if (found := witness(state, result[1] == 0)) is not None:
            witnesses.append(found)
            raise Problem("a claim fails under angr, but not natively")
        for cover in sorted(unmet):
            if (found := witness(state, result[2 + cover] == 1)) is not None:
                witnesses.append(found)
                unmet.remove(cover)
    return paths


def answer(harness: list[int]) -> str:
    order, project, blank = LOADED
    started = time.process_time()
    deadline = started + order["cpu_seconds"]
    # The kernel ends a solver that does not come back to see the deadline.
    _, hard = resource.getrlimit(resource.RLIMIT_CPU)
    if hard == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_CPU, (int(deadline) + 60, hard))
    start = project.factory.call_state(
        order["entry"],
        *harness,
        base_state=blank.copy(),
        ret_addr=RETURN,
        prototype="size_t f(size_t, size_t, size_t)",
    )
    witnesses: list[list[str]] = []
    problem, paths = None, 0
    try:
        paths = explore(project, start, deadline, witnesses)
    except Problem as found:
        problem = str(found)
        if found.state is not None and (draws := witness(found.state)) is not None:
            witnesses.append(draws)
    seconds = time.process_time() - started
    return json.dumps(
        {"problem": problem, "witnesses": witnesses, "paths": paths, "seconds": seconds}
    )


def main() -> None:
    order = json.loads(sys.argv[1])
    LOADED.extend([order, *load(order)])
    # The collector would otherwise walk all of angr, again and again.
    gc.freeze()
    gc.set_threshold(100_000)
    workers = min(len(os.sched_getaffinity(0)), len(order["harnesses"]), MOST_WORKERS)
    with (
        ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool,
        open(order["answers"], "w", buffering=1) as answers,
    ):
        for line in pool.map(answer, order["harnesses"]):
            print(line, file=answers)


if __name__ == "__main__":
    main()
