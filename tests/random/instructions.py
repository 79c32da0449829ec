"""Every way to declare instructions. Each function adds patterns, with opcodes of their own, and
gives the statements that programs may then write."""
from dataclasses import replace
from typing import Callable

from machine import Bits, Field, Machine, Operand, Statement, Written, join, syntax_of, width_of
from operands import (any_operand, field_order, literal, measured_from_its_end, names, new_class,
                      new_mode, new_type, numbers, signed, simple_operand, small_mode, unsigned)

Kind = Callable[[Machine], list[Statement]]
PLAIN: list[Kind] = []
ALL: list[Kind] = []


def extended(function: Kind) -> Kind:
    ALL.append(function)
    return function


def plain(function: Kind) -> Kind:
    PLAIN.append(function)
    return extended(function)


class Pattern:
    """An opcode, in the first bits of memory, and then the operands' fields in any order."""

    def __init__(self, m: Machine, opcode: Operand, operands: list[Operand]) -> None:
        parts = [opcode] + operands
        self.machine = m
        self.whole = join(parts + m.padding(width_of(parts), m.parcel))
        self.order = field_order(m, self.whole, len(opcode.fields))
        self.fields = " ".join(self.whole.fields[i].text for i in self.order)

    def declare(self, mnemonic: str) -> None:
        self.machine.patterns.append(f"{mnemonic} {syntax_of(self.whole)} := {self.fields}")

    def words(self, written: Written) -> list[int]:
        words = self.machine.cut([bits for i in self.order for bits in written.fields[i]])
        return words[::-1] if self.machine.lowfirst else words

    def statement(self, mnemonic: str, opcode: int = 0) -> Statement:
        """An `opcode` takes the place of the first field's value."""
        def write(here: int) -> tuple[str, list[int]]:
            written = self.whole.write(here)
            if opcode:
                written.fields[0] = [Bits(opcode, 8)]
            words = self.words(written)
            text = written.text.replace("{next}", str(here + len(words)))
            text = text.replace("{here}", f".-{len(words)}" if self.machine.dot_is_next else ".")
            return f"{self.machine.spell(mnemonic)} {text}", words

        return Statement(write, self.whole.relative, prefixable=mnemonic.startswith("op"))


def some_operands(m: Machine) -> list[Operand]:
    return [any_operand(m) for _ in range(m.random.choice([1, 1, 2, 2, 3]))]


def new_opcode(m: Machine) -> Operand:
    return m.constant(m.opcodes.pop(), 8)


def computed_opcode(text: str) -> Operand:
    return Operand("", [Field(f"{text}:8", 8)], lambda here: Written("", [[]]))


def instruction(m: Machine, operands: list[Operand], mnemonic: str = "") -> Statement:
    mnemonic = mnemonic or m.name("op")
    pattern = Pattern(m, new_opcode(m), operands)
    pattern.declare(mnemonic)
    return pattern.statement(mnemonic)


def ordinary(m: Machine) -> list[Statement]:
    return [instruction(m, some_operands(m))]


@plain
def bare(m: Machine) -> list[Statement]:
    return [instruction(m, [])]


@plain
def aliases(m: Machine) -> list[Statement]:
    base, pattern = m.name(".base"), Pattern(m, computed_opcode(".this"), some_operands(m))
    opcodes = {m.name("op"): m.opcodes.pop() for _ in range(2)}
    pattern.declare(base)
    m.patterns.append(f".alias {base} " + " ".join(f"{n} {name}" for name, n in opcodes.items()))
    return [pattern.statement(name, opcode) for name, opcode in opcodes.items()]


@plain
def short_and_long(m: Machine) -> list[Statement]:
    name, w = m.name("op"), m.random.randint(3, 8)
    fits = f"X >= {signed(w)[0]} && X <= {signed(w)[1]}"
    return [instruction(m, [numbers(m, "X", [signed(w)], [("X", w)], fits)], name),
            instruction(m, [numbers(m, "X", [(1 << w, 1 << 19)], [("X", 20)])], name)]


@plain
def special_case(m: Machine) -> list[Statement]:
    """Another mnemonic has the words for one value of an operand."""
    general, special, value = m.name("op"), m.name("op"), m.random.randrange(8)
    operand = numbers(m, "X", [unsigned(3)], [("X", 3)])
    pattern = Pattern(m, new_opcode(m), [operand])
    pattern.declare(general)
    m.patterns.append(f"{special} := {pattern.fields.replace(operand.items, str(value))}")

    def write(here: int) -> tuple[str, list[int]]:
        written = pattern.whole.write(here)
        written.fields[1] = [Bits(value, 3)]
        return special, pattern.words(written)

    return [pattern.statement(general), Statement(write)]


@plain
def chosen_by_variable(m: Machine) -> list[Statement]:
    """The spec ends with the variable set, so the first alternative is never taken."""
    name, variable = m.name("op"), m.name("flag")
    m.declarations.append(f"{variable} = 0")
    m.patterns.append(f"{m.name('clear')} := ({variable} = 0):0")
    opcode, statements = new_opcode(m), []
    for test, w in [(f"{variable} == 0", 4), (variable, 4 + m.parcel % 25)]:
        operand = numbers(m, "X", [unsigned(w)], [("X", w)])
        operand.conditions.append(test)
        pattern = Pattern(m, opcode, [operand])
        pattern.declare(name)
        statements = [pattern.statement(name)]
    m.patterns.append(f"{variable} = 1")
    return statements


@extended
def told_apart_late(m: Machine) -> list[Statement]:
    """Two instructions differ only beyond their first 64 bits."""
    opcode, statements = new_opcode(m), []
    for last in m.random.sample(range(128), 2):
        name = m.name("op")
        start = join([opcode, numbers(m, "X:u40, Y:u33", [unsigned(40), unsigned(33)],
                                      [("X", 40), ("Y", 33)]), m.constant(last, 7)])
        pattern = Pattern(m, start, [])
        pattern.declare(name)
        statements.append(pattern.statement(name))
    return statements


@extended
def family(m: Machine) -> list[Statement]:
    stem, of, part = m.name("op"), m.name("class"), m.name("v")
    opcodes = {suffix: m.opcodes.pop() for suffix in ["", m.name("x"), m.name("x")]}
    m.declarations.append(f".names {of} " + " ".join(f'{n} "{it}"' for it, n in opcodes.items()))
    pattern = Pattern(m, computed_opcode(part), some_operands(m))
    pattern.declare(f'"{stem}.s{{{part}:{of}}}"')
    return [pattern.statement(f"{stem}.s{suffix}", opcode) for suffix, opcode in opcodes.items()]


@extended
def without_mnemonic(m: Machine) -> list[Statement]:
    """It looks like an assignment."""
    of, members = new_class(m, 2)
    both = join([names(m, f"d:{of}", "d[1:0]", 2, members, "{}"), any_operand(m)])

    def write(here: int) -> Written:
        written = both.write(here)
        return written._replace(text=written.text.replace(",", " =", 1))

    pattern = Pattern(m, new_opcode(m), [replace(both, items=both.items.replace(",", ' "="', 1),
                                                 write=write)])
    pattern.declare("")
    return [pattern.statement("")]


@extended
def named_like_a_directive(m: Machine) -> list[Statement]:
    return [instruction(m, [literal(m), any_operand(m)], ".set")]


@extended
def optional(m: Machine) -> list[Statement]:
    default = m.random.randrange(32)
    first, last = simple_operand(m), numbers(m, "#X:u5", [unsigned(5)], [("X", 5)], text="#X")

    def write(here: int) -> Written:
        return m.random.choice([last.write(here), Written("", [[Bits(default, 5)]])])

    return [instruction(m, [first, replace(last, items=f"{last.items} = {default}", write=write)])]


@extended
def with_large_modes(m: Machine) -> list[Statement]:
    """There are too many combinations to inline."""
    use = new_mode(m, [simple_operand(m) for _ in range(10)] + [small_mode(m)])
    return [instruction(m, [use(), use(), use()]), instruction(m, [use(), use(), use()])] * 2


@extended
def with_a_distance_in_a_mode(m: Machine) -> list[Statement]:
    return [instruction(m, [measured_from_its_end(m)])]


@extended
def preferred(m: Machine) -> list[Statement]:
    name = m.name("op")
    instruction(m, [numbers(m, "X:u4", [unsigned(4)], [("X", 4)])], name)
    m.patterns.append(".prefer")
    return [instruction(m, [numbers(m, "X:u5", [unsigned(5)], [("X", 5)])], name)]


@extended
def pooled(m: Machine) -> list[Statement]:
    """Two loads share an item. Its value is an instruction too, so that the image has no data."""
    if m.parcel > 32:
        return []
    name = m.name("op")
    _, item = instruction(m, []).write(0)
    value = 0
    for word in item[::-1] if m.lowfirst or m.little else item:
        value = value << m.word | word
    distance = numbers(m, f"X:{new_type(m, 'u6 relative')}", [unsigned(6)], [("X", 6)], bias=0)
    load = Pattern(m, new_opcode(m), [distance])
    load.declare(name)
    m.patterns.append(f'{name} "=" v:i{m.parcel} => {name} pool(v:{m.parcel}, 1)')

    def write(here: int) -> tuple[str, list[int]]:
        written, words = load.whole.write(here), []
        for loads_left in [2, 1]:
            written.fields[1] = m.bits(loads_left * len(load.words(written)), 6)
            words += load.words(written)
        return f"{name} ={value}\n\t{name} ={value}\n\t.pool", words + item

    return [Statement(write, relative=True)]


@extended
def pseudo(m: Machine) -> list[Statement]:
    """It loads a number in halves."""
    name, w = m.name("op"), m.random.randint(3, 9)
    of, members = new_class(m, 2)
    halves = {}
    for half in ["high", "low"]:
        operands = [Operand(f"d:{of}", [Field("d[1:0]", 2)], lambda here: Written("", [[]])),
                    numbers(m, f"X:u{w}", [unsigned(w)], [("X", w)])]
        halves[half] = Pattern(m, new_opcode(m), operands)
        halves[half].declare(name + half)
    m.patterns.append(f"{name} d:{of}, v:u{2 * w} => {name}high d, v >> {w} "
                      f"=> {name}low d, v & {unsigned(w)[1]}")

    def write(here: int) -> tuple[str, list[int]]:
        register, value, words = m.random.choice(list(members)), m.between(*unsigned(2 * w)), []
        for half, part in [("high", value >> w), ("low", value)]:
            written = halves[half].whole.write(here)
            written.fields[1:3] = [[Bits(members[register], 2)], m.bits(part, w)]
            words += halves[half].words(written)
        return f"{name} {register}, {value}", words

    return [Statement(write)]


def prefixed(m: Machine, others: list[Statement]) -> list[Statement]:
    """A prefix before any of the others that is one instruction, wherever it stands."""
    name = m.name("op")
    others = [it for it in others if it.prefixable and not it.relative] + bare(m)
    count = numbers(m, "[X:u3]", [unsigned(3)], [("X", 3)], text="[X]")
    pattern = Pattern(m, new_opcode(m), [count])
    fields = f"i {pattern.fields}" if m.lowfirst else f"{pattern.fields} i"
    m.patterns.append(f"{name} {pattern.whole.items} i:instruction := {fields}")

    def write(here: int) -> tuple[str, list[int]]:
        own, inner = pattern.statement(name).write(here), m.random.choice(others).write(here)
        return f"{own[0]} {inner[0]}", own[1] + inner[1]

    return [Statement(write)] * 4


def bundled(m: Machine, others: list[Statement]) -> list[Statement]:
    """Any two of them in one statement."""
    name, pattern = m.name("op"), Pattern(m, new_opcode(m), [])
    others = [it for it in others if it.prefixable and not it.relative] + bare(m)
    fields = f"b a {pattern.fields}" if m.lowfirst else f"{pattern.fields} a b"
    m.patterns.append(f'{name} a:instruction "!" "!" b:instruction := {fields}')

    def write(here: int) -> tuple[str, list[int]]:
        own, first, second = [it.write(here) for it in [pattern.statement(name)] +
                              m.random.choices(others, k=2)]
        return f"{own[0]} {first[0]} !! {second[0]}", own[1] + first[1] + second[1]

    return [Statement(write)] * 4
