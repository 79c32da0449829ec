#!/usr/bin/env bash
# Moves each slice of each bundled spec by one bit, at either end and as a whole. With the examples
# taken out, `check` must object to every such spec.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# Writes the mutants as NUMBER.aik, each with its changed line in a last comment. A variable is no
# operand, and nor is the parameter of a function.
write_mutants() {
    awk '
        function put(high, low,    file, i, changed) {
            if (low < 0 || high < low) return
            changed = before "[" high (ranged ? ":" low : "") "]" after
            file = ++count ".aik"
            for (i = 1; i <= NR; i++) print (i == at ? changed : lines[i]) >file
            print "; " changed >file
            close(file)
        }
        { lines[NR] = /^\.example/ ? "" : $0 }
        END {
            for (at = 1; at <= NR; at++) {
                before = ""
                after = lines[at]
                while (after !~ /^\.define / && match(after, /\[[0-9]+(:[0-9]+)?\]/)) {
                    before = before substr(after, 1, RSTART - 1)
                    slice = substr(after, RSTART, RLENGTH)
                    after = substr(after, RSTART + RLENGTH)
                    ranged = split(substr(slice, 2, length(slice) - 2), ends, ":") == 2
                    high = ends[1] + 0
                    low = ends[1 + ranged] + 0
                    is_operand = before ~ /[a-z0-9)]$/ && before !~ /(^;| ; |[ (]\.[a-z_]+$)/
                    for (step = -1; step <= 1 && is_operand; step += 2) {
                        put(high + step, low + step)
                        if (ranged) { put(high + step, low); put(high, low + step) }
                    }
                    before = before slice
                }
            }
        }' "$1"
}

all_are_caught() {
    local mutant status missed=
    write_mutants "$1"
    for mutant in *.aik; do
        [ -e "$mutant" ] || break
        status=0
        aikgen check "$mutant" 2>/dev/null || status=$?
        [ $status = 1 ] || missed+=$(tail -n 1 "$mutant")$'\n'
        echo "$mutant" >>"$scratch/tried"
    done
    [ -z "$missed" ] || fail "check passes:"$'\n'"$missed"
}

many_were_tried() { [ "$(wc -l <"$scratch/tried")" -gt 200 ] || fail 'the slices were not found'; }

for spec in "$AIK_SOURCE"/specs/*.aik; do
    attempt "slices of $(basename "$spec")" all_are_caught "$spec"
done
attempt 'there are slices' many_were_tried
echo "$(wc -l <"$scratch/tried") mutants"
finish
