"""Usage: chip8.py SPEC

Writes good.s and good.bin, with every row of chip8.txt that SPEC has, and bad.s, each line of which
is past the edge of a range or belongs to a later machine.
"""
import itertools
import re
import sys
from pathlib import Path

MACHINES = ["chip8", "schip", "xochip"]
RANGES = {"X": (0, 15), "Y": (0, 15), "F": (0, 7), "N": (0, 15), "P": (0, 3), "K": (-128, 255),
          "A": (0, 0xfff), "L": (0, 0xffff)}
NUMBERS = itertools.cycle([str, "#{:X}".format, "0x{:x}".format, "@{:o}".format,
                           lambda value: f"${value:b}".replace("0", ".")])
REGISTERS = itertools.cycle(["V{:X}".format, "v{:x}".format, "V({}+0)".format])


def spell(letter, value):
    if letter in "XYF":
        return next(REGISTERS)(value) if 0 <= value < 16 else f"V({value})"
    return str(value) if value < 0 else next(NUMBERS)(value)


def line(syntax, values):
    return syntax.format(**{letter: spell(letter, value) for letter, value in values.items()})


def encode(opcode, values):
    def digits(run):
        if run[0] == "XX":
            return f"{values['X']:x}" * 2
        return f"{values[run[0][0]] % 16 ** len(run[0]):0{len(run[0])}x}"
    return bytes.fromhex(re.sub(r"([A-Z])\1*", digits, opcode))


level = MACHINES.index(sys.argv[1])
good, image, bad = [], b"", []
for row in Path(__file__).with_suffix(".txt").read_text().splitlines():
    if row.startswith("#"):
        continue
    machine, opcode, syntax = row.split(None, 2)
    edges = {letter: RANGES[letter] for letter in re.findall(r"{(.)}", syntax)}
    highest = {letter: high for letter, (_, high) in edges.items()}
    if MACHINES.index(machine) > level:
        bad.append(line(syntax, highest))
        continue
    for letter, (low, high) in edges.items():
        if letter != "F" or level < 2:
            bad += [line(syntax, {**highest, letter: past}) for past in (low - 1, high + 1)]
    samples = [range(16) if list(edges) == ["X"] else (low, high // 3, high)
               for low, high in edges.values()]
    for sample in itertools.product(*samples):
        values = dict(zip(edges, sample))
        good.append(line(syntax, values))
        image += encode(opcode, values)

Path("good.s").write_text("\n".join(good) + "\n")
Path("good.bin").write_bytes(image)
Path("bad.s").write_text("\n".join(bad + ["JP V1, 0", "JP V(1), 0"]) + "\n")
