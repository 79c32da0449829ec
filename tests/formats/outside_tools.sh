#!/usr/bin/env bash
# Programs that others wrote must find the right words at the right addresses in our images.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# spec WIDTH DEPTH [BASE]
spec() { echo ".segment .text $1 $2 ${3-0} .VMEM" >spec.aik; }
program() { printf '%s\n' "$@" >prog.s; }
assemble() { expect 0 aikgen as spec.aik prog.s "$@"; }

# loaded FILE FORMAT ADDRESS COUNT: the bytes that srec_cat finds there, with ee in the gaps.
loaded() {
    expect 0 srec_cat "$1" "$2" -crop "$3" $(($3 + $4)) -fill 0xee "$3" $(($3 + $4)) \
        -offset -"$3" -o loaded.bin -binary
    # Our S-records have no header, as AIK's have none.
    equal "$(grep -v 'no header record' "$err")" ''
    hex loaded.bin
}

test_srec_cat_reads_records_at_any_address() {
    need srec_cat
    spec 8 0x7fffffff
    for address in 0x10 0xfffe 0xfffffe 0x7000fffe; do
        program ".origin $address" '.word 1 2 0xab' ".origin $address+4" '.word 0xcd'
        assemble -f ihex -o image
        equal "$(loaded image -intel $address 6)" 0102abeecdee
        assemble -f srec -o image
        equal "$(loaded image -motorola $address 6)" 0102abeecdee
    done
}

test_srec_cat_reads_wide_words_by_byte_and_by_word() {
    need srec_cat
    spec 16 256
    program '.origin 3' '.word 0x1234 0xabcd'
    assemble -f ihex -o image
    equal "$(loaded image -intel 5 6)" ee1234abcdee
    program '.origin 3' '.word 0x1234'
    assemble -f srec --word-addresses -o image
    equal "$(loaded image -motorola 2 4)" ee1234ee
    echo '.lowfirst = 1' >>spec.aik
    assemble -f srec -o image
    equal "$(loaded image -motorola 5 4)" ee3412ee
}

test_srec_cat_reads_mif_vmem_and_logisim() {
    need srec_cat
    spec 8 8
    program '.origin 2' '.word 1 0xab' '.origin 5' '.word 0xcd'
    assemble -f mif -o image
    equal "$(loaded image -mif 0 8)" eeee01abeecdeeee
    assemble -f mif --pad --fill 0x55 -o image
    equal "$(loaded image -mif 0 9)" 555501ab55cd5555ee
    assemble -f vmem -o image
    equal "$(loaded image -vmem 0 8)" eeee01abeecdeeee
    assemble -f logisim --fill 0x55 -o image
    equal "$(loaded image -logisim 0 6)" 555501ab55cd
}

test_srec_cat_writes_the_same_coe() {
    need srec_cat
    spec 8 8
    program '.origin 2' '.word 1 0xab'
    assemble -f coe -o image
    printf '\0\0\1\253' | srec_cat - -binary -o theirs -coe
    equal "$(grep -v '^;' image)" "$(grep -v '^;' theirs | tr 'A-F' 'a-f')"
}

test_srec_cat_joins_split_files() {
    need srec_cat
    spec 16 256
    program '.origin 1' '.word 0x1234' '.origin 3' '.word 0xabcd'
    assemble -f ihex --split --fill 0x5566 -o rom.hex
    srec_cat rom.1.hex -intel -unsplit 2 0 1 rom.0.hex -intel -unsplit 2 1 1 -o joined -intel
    equal "$(loaded joined -intel 0 9)" eeee12345566abcdee
}

# simulated TASK WIDTH: the four words of a Verilog memory that the task has loaded from `image`.
simulated() {
    cat >bench.v <<END
module bench;
    reg [$2 - 1:0] memory [0:3];
    initial begin
        \$$1("image", memory);
        \$display("%h %h %h %h", memory[0], memory[1], memory[2], memory[3]);
    end
endmodule
END
    iverilog -o bench bench.v
    vvp -n bench
}

test_icarus_verilog_reads_any_width() {
    need iverilog vvp
    program '.origin 3' '.word -2' '.origin 0' '.word 1 0x15'
    while read -r width words; do
        spec "$width" 4
        assemble -f vmem -o image
        equal "$(simulated readmemh "$width")" "$words"
        assemble -f memb -o image
        equal "$(simulated readmemb "$width")" "$words"
    done <<'END'
5 01 15 xx 1e
16 0001 0015 xxxx fffe
36 000000001 000000015 xxxxxxxxx ffffffffe
70 000000000000000001 000000000000000015 xxxxxxxxxxxxxxxxxx 3ffffffffffffffffe
END
}

test_icarus_verilog_reads_grouped_words() {
    need iverilog vvp
    spec 8 16
    program '.origin 13' '.word 7' '.origin 1' '.word 1 2 3 4 5'
    assemble --word-bits 32 --fill 0xee -f vmem -o image
    equal "$(simulated readmemh 32)" 'ee010203 0405eeee eeeeeeee ee07eeee'
    echo '.lowfirst = 1' >>spec.aik
    assemble --word-bits 32 -f memb -o image
    equal "$(simulated readmemb 32)" '03020100 00000504 xxxxxxxx 00000700'
    spec 5 16
    program '.word 1 2 3 31'
    assemble --word-bits 15 -f vmem -o image
    equal "$(simulated readmemh 15)" '0443 7c00 xxxx xxxx'
}

test_objcopy_groups_risc_v_alike() {
    local prefix=riscv64-unknown-elf
    need $prefix-as $prefix-objcopy
    program 'addi a0, zero, 5' 'lui a1, 0x12345' 'sw a0, 8(a1)' ret
    $prefix-as -march=rv32im -mabi=ilp32 prog.s -o prog.o
    for bytes in 2 4 8; do
        $prefix-objcopy -O verilog --verilog-data-width $bytes -j .text prog.o theirs.mem
        expect 0 aikgen as rv32im prog.s --word-bits $((8 * bytes)) -o ours.mem
        equal "$(grep -v '^[/@]' ours.mem | xargs)" \
            "$(grep -v '^@' theirs.mem | tr -d '\r' | tr 'A-F' 'a-f' | xargs)"
        expect 0 aikgen dis rv32im theirs.mem --word-bits $((8 * bytes))
        has "$out" 'a0, 8(a1)'
    done
}

# The first two data records decide for Quartus whether addresses count bytes: they do if either
# address is the size of a word.
test_no_record_makes_quartus_count_bytes() {
    spec 16 256
    echo '.lowfirst = 1' >>spec.aik
    while IFS='|' read -r first second records; do
        program ".origin $first" '.word 0x1234' ".origin $second" '.word 0x5678'
        assemble --word-addresses -f ihex -o image
        equal "$(sed -n 's/^:02\(....\)00\(....\).*/\1:\2/p' image | xargs)" "$records"
    done <<'END'
0|1|0000:1234 0001:5678
3|4|0003:1234 0004:5678
0|2|0000:1234 0001:0000 0002:5678
1|2|0000:0000 0001:1234 0002:5678
2|0|0000:5678 0001:0000 0002:1234
END
}

# compiled EXPRESSION...: their values in a C program that includes `image.h`.
compiled() {
    {
        printf '#include "image.h"\n#include <stdio.h>\nint main(void) {\n'
        printf '    printf("%%llx ", (unsigned long long)(%s));\n' "$@"
        printf '}\n'
    } >main.c
    cc -std=c11 -Wall -Wextra -Wpedantic -Werror -o main main.c
    ./main
}

test_cc_compiles_the_array() {
    need cc
    program '.origin 0x201' '.word 0x15 (-2)'
    spec 12 8 0x200
    assemble -f c -o image.h
    equal "$(compiled 'sizeof image_text' 'image_text['{0,1,2}']')" '6 0 15 ffe '
    spec 64 8 0x200
    assemble -f c --pad --fill 7 -o image.h
    equal "$(compiled 'sizeof image_text' 'image_text['{1,2,7}']')" '40 15 fffffffffffffffe 7 '
    spec 70 8 0x200
    assemble -f c -o image.h
    equal "$(compiled 'sizeof image_text' 'image_text['{1,2}']['{0,8}']')" '1b 0 15 3f fe '
    program ''
    assemble -f c -o image.h
    equal "$(compiled 'sizeof image_text')" '9 '
}

test_a_header_is_included_anywhere_and_a_c_file_is_linked() {
    need cc
    spec 8 8
    program '.word 5 7'
    assemble -o image.h
    assemble -o image.c
    printf '#include "image.h"\n#include "image.h"\nint one(void) { return image_text[0]; }\n' >one.c
    printf '#include "image.h"\nint two(void) { return image_text[1]; }\n' >two.c
    echo '#include "image.h"' >unused.c
    printf '%s\n' 'int one(void), two(void);' 'extern const unsigned char image_text[];' \
        'int main(void) { return one() * two() + image_text[0]; }' >main.c
    cc -std=c11 -Wall -Wextra -Wpedantic -Werror -o main main.c one.c two.c unused.c image.c
    expect 40 ./main
}

run_tests "$@"
