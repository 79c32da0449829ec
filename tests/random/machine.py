"""What the parts of a random spec share: the machine that is being made up, and a model of how
fields become words that follows the manual and owes nothing to aikgen."""
import random
from dataclasses import dataclass, field
from typing import Callable, NamedTuple, Optional, TypeVar

T = TypeVar("T")


class Bits(NamedTuple):
    value: int
    width: int


class Written(NamedTuple):
    """What a program writes, and what each field then holds. `{here}` and `{next}` in the text
    stand for the instruction's address and the one after it."""
    text: str
    fields: list[list[Bits]]


class Field(NamedTuple):
    text: str
    width: Optional[int]  # None for a tail: whole words, as many as some other field tells


@dataclass
class Operand:
    items: str
    fields: list[Field]
    write: Callable[[int], Written]  # for an instruction at this address
    conditions: list[str] = field(default_factory=list)
    relative: bool = False  # its bits depend on the address


@dataclass
class Statement:
    """A kind of line that programs may write."""
    write: Callable[[int], tuple[str, list[int]]]  # for an address: the text, and its words
    relative: bool = False
    prefixable: bool = False


class Machine:
    def __init__(self, seed: int) -> None:
        self.random = rng = random.Random(seed)
        self.plain = seed % 5 == 0  # in AIK's own language
        self.word = rng.choice([8, 16, 32] if self.plain else [8, 8, 8, 12, 16, 16, 24, 32, 72])
        self.parcel = self.word * (rng.choice([1, 1, 2]) if self.word == 8 else 1)
        self.address_bits = rng.choice([13, 16, 20])
        order = rng.choice(["big", "lowfirst"] + ([] if self.plain else ["little"]))
        self.lowfirst = order == "lowfirst"
        self.little = order == "little"
        self.folds_case = not self.plain and rng.random() < 0.3
        self.hex_prefix = "$" if not self.plain and rng.random() < 0.3 else "0x"
        self.dot_is_next = not self.plain and rng.random() < 0.3
        self.shares_lines = not self.plain and rng.random() < 0.3
        self.declarations: list[str] = []
        self.patterns: list[str] = []
        self.opcodes = rng.sample(range(1, 256), 255)
        self.name_count = 0
        self.decks: dict[str, list] = {}

    def name(self, stem: str) -> str:
        self.name_count += 1
        return f"{stem}{self.name_count}"

    def deal(self, deck: str, cards: list[T]) -> T:
        """Gives every card once before it gives any twice."""
        if not self.decks.get(deck):
            self.decks[deck] = self.random.sample(cards, len(cards))
        return self.decks[deck].pop()

    def between(self, low: int, high: int) -> int:
        """Favours the ends, where mistakes are."""
        return self.random.choice([low, high] + [self.random.randint(low, high)] * 3)

    def number(self, value: int) -> str:
        return f"{self.hex_prefix}{value:x}" if value > 99 else str(value)

    def spell(self, word: str) -> str:
        return word.upper() if self.folds_case and self.random.random() < 0.5 else word

    def cut(self, bits: list[Bits]) -> list[int]:
        """Joins fields, and gives their words from the top one down."""
        joined = width = 0
        for part in bits:
            joined = joined << part.width | part.value % (1 << part.width)
            width += part.width
        assert width % self.word == 0
        return [joined >> at & (1 << self.word) - 1 for at in range(0, width, self.word)][::-1]

    def low_word_first(self, bits: list[Bits]) -> list[Bits]:
        return [Bits(word, self.word) for word in self.cut(bits)[::-1]]

    def bits(self, value: int, width: int) -> list[Bits]:
        """One field, in the spec's byte order."""
        whole = [Bits(value, width)]
        return self.low_word_first(whole) if self.little and width % self.word == 0 else whole

    def constant(self, value: int, width: int) -> Operand:
        return Operand("", [Field(f"{value}:{width}", width)],
                       lambda here: Written("", [self.bits(value, width)]))

    def padding(self, width: int, unit: int) -> list[Operand]:
        """Constants that bring so many bits up to a multiple of `unit`."""
        left = -width % unit
        widths = [min(7, left - at) for at in range(0, left, 7)]
        return [self.constant(self.random.getrandbits(width), width) for width in widths]


def width_of(operands: list[Operand]) -> int:
    """Without their tails."""
    return sum(it.width or 0 for operand in operands for it in operand.fields)


def join(operands: list[Operand]) -> Operand:
    """Several operands as one, with commas between them."""
    def write(here: int) -> Written:
        parts = [operand.write(here) for operand in operands]
        return Written(", ".join(part.text for part in parts if part.text),
                       [bits for part in parts for bits in part.fields])

    return Operand(", ".join(operand.items for operand in operands if operand.items),
                   [it for operand in operands for it in operand.fields], write,
                   [test for operand in operands for test in operand.conditions],
                   any(operand.relative for operand in operands))


def syntax_of(operand: Operand) -> str:
    return operand.items + "".join(f" ?({test})" for test in operand.conditions)
