"""Usage: generate.py SEED

Writes into the current folder a random spec, random.aik; a program for it, random.s; and the words
that the manual says it gives, in words.txt. A seed always gives the same files."""
import sys
from pathlib import Path

import instructions
from machine import Machine, Statement

ORDINARY_COUNT = 12
USES_OF_EACH = 3


def opening(m: Machine) -> list[str]:
    segments = [f".segment .text {m.word} {1 << m.address_bits} 0 .VMEM",
                f".segment .data {m.random.choice([8, 16, m.word])} 256 0 .VMEM"]
    lines = [] if m.plain else [".aikgen 1"]
    lines += m.random.sample(segments, 2) + [".alias .origin org"]
    lines += [".lowfirst = 1"] * m.lowfirst + [".byteorder little"] * m.little
    lines += [".dialect case insensitive"] * m.folds_case
    lines += ['.dialect hex "$"'] * (m.hex_prefix == "$")
    lines += [".dialect here next"] * m.dot_is_next + [".dialect separator blank"] * m.shares_lines
    if not m.plain:
        lines += [".sections .text .rodata", ".directive ignore .globl"]
    return lines


def example(m: Machine, statement: Statement) -> str:
    text, words = statement.write(0)
    return f".example {text} := " + " ".join(f"{word}:{m.word}" for word in words)


def main(seed: int) -> None:
    m = Machine(seed)
    lines = opening(m)
    kinds = (instructions.PLAIN if m.plain else instructions.ALL) + [
        instructions.ordinary] * ORDINARY_COUNT
    # A prefix has the whole spec behind it several times over, which Icarus is slow to simulate.
    has_prefix = not m.plain and seed % 3 == 0
    if has_prefix:
        kinds = m.random.sample([it for it in kinds if it is not instructions.with_large_modes], 8)
    statements = [it for kind in m.random.sample(kinds, len(kinds)) for it in kind(m)]
    if has_prefix:
        statements += (instructions.prefixed if seed % 2 else instructions.bundled)(m, statements)
    if m.plain:
        lines += m.declarations + m.patterns
    else:
        Path("declarations.aik").write_text("\n".join(lines + m.declarations) + "\n")
        lines = [".aikgen 1", '.include "declarations.aik"'] + m.patterns
        lines += [example(m, it) for it in statements if not it.relative and m.word <= 64]
    Path("random.aik").write_text("\n".join(lines) + "\n")

    origin = 1 << m.address_bits - 2
    program = [".text", f"org {origin}"] + ([] if m.plain else [".globl start"])
    image: list[int] = []
    for statement in m.random.sample(statements * USES_OF_EACH, len(statements) * USES_OF_EACH):
        text, words = statement.write(origin + len(image))
        if m.shares_lines and image and text[0] in "oO" and program[-1][0] in "oO" and \
                "\n" not in program[-1] and m.random.random() < 0.5:
            text = f"{program.pop()} {text}"
        program.append(text)
        image += words
    Path("random.s").write_text("".join(f"\t{line}\n" for line in program))
    Path("words.txt").write_text("".join(f"{word:0{m.word // 4}x}\n" for word in image))


if __name__ == "__main__":
    main(int(sys.argv[1]))
