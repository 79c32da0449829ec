#!/usr/bin/env bash
# Usage: [MUTANTS=N] [SEED=N] run.sh [--update]
#
# Every bundled spec passes check and test, gives the words of its stored instances, and has no
# mutant that changes an encoding unnoticed. After a change that is meant, --update writes the
# instances again; read the difference before you commit it.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

stored=$AIK_SOURCE/tests/specs
mutants=${MUTANTS:-200}
if is_sanitized; then mutants=${MUTANTS:-25}; fi

passes() {
    expect 0 aikgen check "$1"
    equal "$(cat "$out" "$err")" ''
    expect 0 aikgen test "$1" -Werror --against "$stored/$1.s"
    equal "$(cat "$out" "$err")" ''
}

# The words in the comments, read here without aikgen's help, are the program's image.
is_a_program() {
    expect 0 aikgen test "$1" -o instances.s
    expect 0 aikgen as "$1" instances.s -f vmem -o image.vmem
    equal "$(grep -v '^[/@]\|^$' image.vmem | tr -s " " "\n")" \
        "$(sed -n 's,.* \([;#@]\|//\) = ,,p' instances.s | tr -s " " "\n")"
}

for spec in "$AIK_SOURCE"/specs/*.aik; do
    name=$(basename "$spec" .aik)
    if [ "${1-}" = --update ]; then aikgen test "$name" -o "$stored/$name.s"; fi
    attempt "$name passes" passes "$name"
    attempt "$name's instances are a program" is_a_program "$name"
    "$AIK_BUILD/tests/specs/mutate" "$name" "$stored/$name.s" "$mutants" "${SEED:-1}"
    tally "$name's mutants" $? /dev/null
done
finish
