#!/bin/bash
# Random specs: each assembles its program to the words that the manual gives, decodes them, and
# exports a Verilog decoder that agrees with libaik. For other seeds: run.sh SEED...
# To see the files of one: python3 generate.py SEED
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/export/icarus.sh
. "$(dirname "$0")/../export/icarus.sh"

need python3

words_of() { grep -x '[0-9a-f]\+' "$1"; }

holds() {
    local order=big
    python3 -B "$AIK_SOURCE/tests/random/generate.py" "$1"
    aikgen as random.aik random.s -o text=image.vmem
    words_of image.vmem | cmp - words.txt
    aikgen test random.aik

    aikgen dis random.aik image.vmem --segment text -o back.s
    equal "$(grep -E $'^\t\\.(word|byte|int)' back.s | head -n 3)" ''
    aikgen as random.aik back.s -o text=back.vmem
    cmp image.vmem back.vmem

    ! grep -qE '^\.(lowfirst|byteorder)' ./*.aik || order=little
    agrees random.aik $order 0 4 random.s
    aikgen export html random.aik -o page.html
}

[ $# != 0 ] || set -- {1..10}
for seed; do attempt "seed $seed" holds "$seed"; done
finish
