#!/usr/bin/env bash
# An operand must fit its field, whatever is done to it on the way. The bytes are worked out by hand.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# spec LINE...: bytes for words, and 32-bit arithmetic unless the first line is .aikgen 1.
spec() { printf '%s\n' "$@" '.segment .text 8 0x10000 0 .BIN' >cpu.aik; }
gives() {
    printf '%s\n' "${@:2}" | aikgen as cpu.aik - -f bin -o out.bin
    equal "$(hex out.bin)" "${1// /}"
}
refuses() {
    for line; do
        echo "$line" >prog.s
        expect 1 aikgen as cpu.aik prog.s -o refused.bin
        has "$err" '[range]'
    done
}
# The spec passes its own tests, and what it has just given comes back as instructions.
is_consistent() {
    aikgen dis cpu.aik out.bin --statistics | grep -q ' 0 of data'
    aikgen test cpu.aik -Werror >/dev/null
}

test_offset_negated_scaled_and_divided() {
    for first in '.aikgen 1' ''; do
        spec "$first" 'less n := 1:4 (n - 1):4' 'neg n := 0x20 (-n):8' 'four n := 0x21 (n * 4):8' \
            'up n := 0x22 (n << 2):8' 'half n := 0x23 (n / 2):8' 'from n := 0x24 (100 - n):8' \
            'all n := 0x25 (-(n + 2) * 2 + 1):8' 'op n := 0xa0 + n * 2:8' 'not n := 0x26 (~n):8'
        gives '1f 20 80 21 fc 22 80 23 ff 24 80 25 81 fe 26 00' 'less 16' 'neg 128' 'four 63' 'up -32' \
            'half 510' 'from 228' 'all 62' 'op 47' 'not 255'
        refuses 'less 17' 'less -8' 'neg 129' 'neg -256' 'four 64' 'up 64' 'up -33' 'half 512' 'from 229' \
            'all 63' 'op 48' 'not 256'
    done
}

test_a_product_that_overflows() {
    spec 'top n := (n << 24):32' 'three n := (n * 3):16' 'more n := (n * 4 + 1):16'
    gives 'ff 00 00 00 ff ff' 'top 255' 'three 0x5555'
    refuses 'top 256' 'three 0x55555556' 'more 0x40000000'
    spec '.aikgen 1' 'more n := (n * 4 + 1):16'
    refuses 'more 0x4000000000000000'
}

test_distances_are_signed_and_whole() {
    for first in '.aikgen 1' ''; do
        spec "$first" 'bh a := 0x30 ((a - . - 2) / 2):8' 'bs a := 0x31 ((a - . >> 1) - 1):8' \
            'bb a := 0x32 (. - a):8' 'be a := 0x33 (a / 2 - . / 2):8'
        gives '30 7f 31 80 32 7f 33 7f' '.origin 0x400' 'bh .+256' 'bs .-254' 'bb .-127' 'be .+254'
        is_consistent
        refuses 'bh .+258' 'bh .+3' 'bs .-256' 'bs .+5' 'bb .-128' 'be .+256' 'be .+1'
    done
    spec '.aikgen 1' '.type back -255 to 0 relative' '.type near s10 relative' 'loop t:back := 1 (-t):8' \
        'bn t:near := 2 (t / 2):8' 'bx a := 3 ((a - .next) / 2):8' 'page a := 4 (a - . >> 8):8'
    gives '01 ff 02 7f 03 80 04 12' '.origin 0x400' 'loop .-255' 'bn .+254' 'bx .-254' 'page .+0x1234'
    refuses 'bn .+256' 'bn .+1' 'bx .-256'
}

test_a_distance_may_go_round_the_segment() {
    spec 'far a := 1:1 ((a - .) / 2):15' 'near a := 1:2 ((a - .) / 2):14'
    gives 'ff f8' 'far 0xfff0'
    refuses 'near 0xfff0'
}

test_split_over_fields() {
    spec '.aikgen 1' '.byteorder little' 'a n := 1 (n - 1):8 (n - 1 >> 8):8' 'b n := 2 (n * 2):16' \
        'c n := (0x40 + (n >> 8)):8 n:8' 'd n := 3 (n + 128 >> 8):8 n:8' 'e n := 4 (n << 4):8 (n >> 4):8' \
        'f n := 5 n:8 (n + 1):8'
    gives '01 ff ff 02 fe ff ff 34 03 00 ff 03 13 80 04 c0 ab 05 fe ff' 'a 0x10000' 'b 0x7fff' 'c 0xbf34' \
        'd 0xffff' 'd 0x1280' 'e 0xabc' 'f 254'
    refuses 'a 0x10001' 'b 0x8000' 'c 0xc000' 'd 0x10000' 'e 0x1000' 'f 255'
}

test_operands_that_share_a_field() {
    spec 'or d, s := (d << 4 | s):8' 'sum a, b := (a + b):8' 'frame a, b := a:8 b:8 (a + b):8'
    gives 'f1 ff ff 02 01' 'or 15, 1' 'sum 254, 1' 'frame 255, 2'
    refuses 'or 16, 1' 'sum 255, 1'
}

test_through_types_modes_functions_and_calls() {
    spec '.aikgen 1' '.names reg r0 r1 - - - - - - - - - - - - - - - r17' '.define less(v) v - 1' 'BASE = 0x20' \
        '.mode count #v := v - 1' 'typed n:u8 := 1:4 (n - 1):4' 'mode c:count := (c * 2):8' \
        'call n := 3:4 less(n):4' 'reg r:reg := 4:4 (r - 1):4' 'io p := 0x50 (p - BASE):8' \
        'raw n := 0x60 n:8' 'twice n => raw n * 2' 'hop a => raw (a - .) / 2' 'via a => hop a'
    gives '1f fe 3f 40 50 ff 60 fe 60 7f' 'typed 16' 'mode #128' 'call 16' 'reg r1' 'io 0x11f' 'twice 127' 'via .+254'
    refuses 'typed 17' 'mode #129' 'call 17' 'reg r17' 'io 0x120' 'twice 128' 'hop .+256' 'via .+256' 'hop .+3'
}

test_a_mask_or_a_slice_cuts() {
    spec '.aikgen 1' 'mask n := 1:4 (n - 1 & 15):4' 'slice n := 2:4 (n - 1)[3:0]' 'rest n := 3:4 (n % 16):4' \
        'swap n := (n << 8 | n >> 8):16' 'cond n ?(n > 0) := 4:4 (n - 1):4'
    gives '13 23 34 34 12 43' 'mask 20' 'slice 20' 'rest 20' 'swap 0x1234' 'cond 20'
}

test_an_unsigned_operand_in_a_wider_field() {
    local top=0x8000000000000000 rest='00 00 00 00 00 00 00'
    spec '.aikgen 1' '.type big u64' 'u k:u64 := k:72' 'b k:big := le(k:72)' 's k:s64 := k:72' 'any k := k:72' \
        'low k := le(k:72)' 'down k:u64 := (k >> 8):64' 'up k:u64 := (k << 4):72' 'all k := k[63:0]:72' \
        'wide k:u64, n := k:n' "own := $top:72" 'via k => u k + 1'
    gives "00 80 $rest" "u $top"
    gives '00 ff ff ff ff ff ff ff ff' 'u 0xffffffffffffffff'
    gives "$rest 80 00" "b $top"
    gives "ff 80 $rest" "s -$top"
    gives "00 80 $rest ff ff ff ff ff ff ff ff ff" "any $top" 'any -1'
    gives "$rest 80 00 $rest 80 ff" "low $top" "low -$top"
    gives '00 80 00 00 00 00 00 00' "down $top"
    gives "08 00 $rest" "up $top"
    gives '00 ff ff ff ff ff ff ff ff' 'all -1'
    gives "00 00 80 $rest 05" "wide $top, 80" 'wide 5, 8'
    gives "00 80 $rest" own
    gives "00 80 $rest" 'via 0x7fffffffffffffff'
    spec '.aikgen 1' 'u k:u64 := 1 k:72' ".example u $top := 1 $top:72"
    gives "01 00 80 $rest" "u $top"
    is_consistent
}

# GNU as gives the same sixteen bytes for .octa.
test_an_unsigned_item_in_wider_data() {
    local top=0x8000000000000000 rest='00 00 00 00 00 00 00' ones='ff ff ff ff ff ff ff ff'
    spec '.aikgen 1' '.directive data 128 little .octa'
    gives "$rest 80 $rest 00 $ones $rest 00 $ones $ones" ".octa $top, 0xffffffffffffffff, -1"
    gives "00 80 $rest ff 80 $rest" ".bits $top:72, -$top:72"
    gives "00 80 $rest 00 80 $rest 00 80 $rest" 'A = 1 << 63' ".int 72, A, B, ($top + 1) - 1" "B = $top"
    gives "ff $ones ff $ones" ".int 72, $top - ($top + 1), ~0"
    printf '.aikgen 1\n.segment .text 72 16 0 .VMEM\n.segment .data 8 16 0 .VMEM\nw k := k\n' >cpu.aik
    equal "$(printf '.word %s\nw %s\n' $top $top | aikgen as cpu.aik - -o - | grep -c '^008000000000000000$')" 2
}

test_the_message_and_its_waiver() {
    spec 'sh n := 4:4 (n - 1):4'
    refuses 'sh 20'
    has "$err" 'prog.s:1:4: error: its field would hold 19, which does not fit in 4 bits (-8 to 15)'
    has "$err" 'needs a mask: (e & 0xf)'
    expect 0 aikgen as cpu.aik prog.s -Wno-error=range -o out.bin
    equal "$(hex out.bin)" 43
}

test_the_decoder_reads_what_fits() {
    spec '.aikgen 1' 'less n := 1:4 (n - 1):4' 'up n := 0x20 (n * 4 + 128):8' 'high n := 0x21 (n - 1000):8' \
        'three n := 0x22 (n * 3):8'
    gives '1f 20 7c 20 fc 21 ff 22 fd' 'less 16' 'up -1' 'up 31' 'high 1255' 'three -1'
    is_consistent
    aikgen check cpu.aik -Werror
}

run_tests "$@"
