#!/usr/bin/env bash
# The disassembler's command line, what its source looks like, and the emulator example.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# listed SPEC [OPTION]...: assembles standard input, and prints its disassembly on one line, after
# checking that it gives the same image.
listed() {
    local spec=$1
    shift
    aikgen as "$spec" - -f vmem -o first.vmem
    aikgen dis "$spec" first.vmem "$@" -o listed.s
    aikgen as "$spec" listed.s -f vmem -o second.vmem
    cmp first.vmem second.vmem >&2 || return
    tr -s ' \t' ' ' <listed.s | sed 's/^ //' | paste -sd '|'
}

test_every_format_comes_back() {
    local spec format
    for spec in kysmet chip8 rv32imc armv6m hack; do
        for format in vmem mif ihex srec bin memb coe logisim c obj bits; do
            aikgen as $spec "$AIK_SOURCE/specs/examples/$spec.s" -f $format -o first
            expect 0 aikgen dis $spec first -f $format -o back.s
            aikgen as $spec back.s -f $format -o second
            diff -a <(grep -av 'first\|FIRST' first) <(grep -av 'second\|SECOND' second)
        done
    done
}

test_the_extension_gives_the_format_or_the_segment() {
    printf 'ret\n.data\n.word 1\n' >prog.s
    aikgen as kysmet prog.s -f ihex -o rom.hex -o data=ram.hex
    aikgen as kysmet prog.s
    equal "$(aikgen dis kysmet rom.hex)" $'\tret'
    equal "$(aikgen dis kysmet prog.data)" $'\t.data\n\t.word\t0x0001'
    equal "$(aikgen dis kysmet --segment data ram.hex)" $'\t.data\n\t.word\t0x0001'
    equal "$(aikgen dis kysmet - --statistics <prog.text)" '1 words of instructions, 0 of data'
    expect 2 aikgen dis kysmet rom.hex --segment rom
    has "$err" 'its segments are: .text .data'
}

test_base_and_word_addresses() {
    printf '\x4c\x00\x80' >rom.bin
    equal "$(aikgen dis 6502 rom.bin --base 0x8000)" $'\t.org\t$8000\nL8000:\n\tjmp\tL8000'
    printf '.origin 3\nret\n' | aikgen as kysmet - -f ihex --word-addresses -o rom.hex
    equal "$(aikgen dis kysmet rom.hex --word-addresses)" $'\t.origin\t0x0003\n\tret'
}

test_a_damaged_image_is_located_and_nothing_is_written() {
    printf ':01000000C936\n:01000100C936\n:00000001FF\n' >rom.hex
    expect 1 aikgen dis z80 rom.hex -o rom.s
    has "$err" 'rom.hex:2:'
    has "$err" '[checksum]'
    files_are rom.hex
}

test_decoding_starts_in_the_state_of_the_spec() {
    printf '%s\n' '.aikgen 1' '.segment .text 8 256 0 .VMEM' 'm16 = 1' 'a8 := (m16 = 0):0' \
        'a16 := (m16 = 1):0' 'lda #v:u8 ?(!m16) := 0xa9 v:8' 'lda #v:u16 ?(m16) := 0xa9 le(v:16)' \
        'nop := 0xea' 'sep := 0xe2 (m16 = 0):0' 'fma ?(FPU) := 0x77' >cpu.aik
    equal "$(printf 'lda #0xea34\nsep\nlda #1\n' | listed cpu.aik)" 'lda #0xea34|sep|lda #0x01'
    equal "$(echo 'lda #0xea34' | listed cpu.aik -D m16=0)" 'm16 = 0|lda #0x34|nop'
    equal "$(echo '.word 0x77' | listed cpu.aik -D FPU -D other=3)" 'FPU = 1|fma'
    echo 'm16 = 0' >>cpu.aik
    equal "$(printf 'lda #0x34\nnop\n' | listed cpu.aik -D 'm16=2-1')" 'm16 = 1|lda #0xea34'
    expect 1 aikgen dis cpu.aik first.vmem -D m16=what -o none.s
    has "$err" '<command line>:1:'
    [ ! -e none.s ]
}

test_byte_order_is_for_the_words_of_code() {
    printf '%s\n' '.aikgen 1' '.segment .data 16 256 0 .VMEM' '.segment .text 8 256 0 .VMEM' \
        '.byteorder little' 'jmp a:u16 := 0x4c:8 a:16' '.pair v := v:32' >cpu.aik
    printf '.pair 0x12345678\n.text\njmp 0x1234\n' | aikgen as cpu.aik - -f vmem -o d.vmem -o text=t.vmem
    equal "$(grep -hv '^[/@]' t.vmem d.vmem | xargs)" '4c 34 12 5678 1234'
    equal "$(aikgen dis cpu.aik t.vmem | xargs)" '.text jmp 0x1234'
}

test_opcodes_above_bit_64() {
    local i
    printf '%s\n' '.aikgen 1' '.segment .text 200 256 0 .VMEM' 'any n:u8, b:u8 := 99:8 b:8 0:176 n:8' \
        'zero n:u8 := 99:8 0:184 n:8' 'big v:u64 := 98:8 v:192' 'low v:s64 := 97:8 v:192' >cpu.aik
    for ((i = 0; i < 40; i++)); do echo "op$i n:u8 := $((i / 8)):8 0:100 $((i % 8)):4 0:80 n:8"; done >>cpu.aik
    local program='op0 0x01|op39 0x02|op17 0x03|any 0x04, 0x05|zero 0x06|big 0x7ffffffffffffffe|low -2'
    equal "$(tr '|' '\n' <<<"$program" | listed cpu.aik)" "$program"
    equal "$(aikgen check --explain cpu.aik -Wno-same-encoding)" ''
}

test_a_size_is_forced() {
    # shellcheck disable=SC2016 # these are hexadecimal numbers
    equal "$(printf ' .byte $ad, $12, 0, $a5, $12\n' | listed 6502)" 'lda @w $0012|lda $12'
    equal "$(printf '.word 0x00150513, 0x00150513\n.half 0x0505\n' | listed rv32imc)" \
        '.option norvc|addi a0, a0, 1|addi a0, a0, 1|.option rvc|c.addi a0, 1'
}

test_without_a_way_to_force_it_there_is_a_comment() {
    printf '%s\n' '.segment .text 8 256 0 .BIN' 'ld .v ?(.v < 16) := 1:4 .v:4' 'ld .v := 2:8 .v:8' >cpu.aik
    equal "$(echo '.word 2 5 2 16' | listed cpu.aik)" '.word 0x02, 0x05 ; ld 0x05|ld 0x10'
}

# With a label, the short form would do, since it would bring the label nearer.
test_a_layout_that_would_settle_elsewhere_gets_a_number() {
    printf '%s\n' '.segment .text 8 256 0 .BIN' 'nop := 0:8' \
        'jmp .addr ?(.addr < 4) := 1:4 .addr:4' 'jmp .addr := 2:8 .addr:8' >cpu.aik
    equal "$(echo '.word 2 4 0 0 0' | listed cpu.aik)" 'jmp 0x04|nop|nop|L0004:|nop'
    equal "$(echo '.word 2 5 0 0 0 0' | listed cpu.aik)" 'jmp L0005|nop|nop|nop|L0005:|nop'
}

# A branch of 4092 bytes would not reach if it were long. One of 4088 would.
test_a_branch_at_its_edge_gets_no_label() {
    equal "$(printf 'beq a0, a1, .+4092\n.fill 1030, 4, 0x13\n' | listed rv32im | cut -d '|' -f 1)" 'beq a0, a1, .+4092'
    equal "$(printf 'beq a0, a1, .+4088\n.fill 1030, 4, 0x13\n' | listed rv32im | cut -d '|' -f 1)" 'beq a0, a1, L0ff8'
}

# Each of these jumps would have a label, and a program may have 4,194,304 names.
test_too_many_labels_are_left_out() {
    echo '.fill 4200000, 4, 0x0040006f' | aikgen as rv32im - -o first.bin
    aikgen dis rv32im first.bin -o back.s
    equal "$(uniq back.s)" $'\tjal\tzero, .+4'
}

test_pseudo_instructions() {
    local program='top: mv a0, a1|li a2, 5|li a3, 0x12345fff|beqz a0, top|la a4, top|blt a0, a1, top|csrr a0, mstatus|ret'
    equal "$(tr '|' '\n' <<<"$program" | listed rv32im --pseudo)" \
        'L0000:|mv a0, a1|li a2, 5|li a3, 0x12345fff|beqz a0, L0000|la a4, L0000|blt a0, a1, L0000|csrr a0, mstatus|ret'
    equal "$(printf 'lui a0, 1\nin: addi a0, a0, 1\nj in\n' | listed rv32im --pseudo)" \
        'lui a0, 0x1|L0004:|addi a0, a0, 1|j L0004'
    equal "$(printf 'addi a0, a0, 1\nmv a1, a0\nret\n' | listed rv32imc --pseudo)" 'addi a0, a0, 1|mv a1, a0|ret'
}

test_a_target_inside_an_instruction_or_outside_the_image() {
    equal "$(printf 'ld a, 0\njp 1\n' | listed z80)" $'L0001 = $0001|ld a, $00|jp L0001'
    equal "$(printf 'beq a0, a1, .+64\njal ra, .-2\n' | listed rv32im)" 'L0002 = .+2|beq a0, a1, .+64|jal ra, L0002'
}

test_signs_next_to_other_operands() {
    printf '%s\n' '.aikgen 1' '.segment .text 8 256 0 .BIN' 'two a:s8 b:s8 := 1 a b' \
        'one a:s8 := 2 a' 'one "-" a:u8 := 3 a' >cpu.aik
    equal "$(echo '.byte 1, 5, -3, 2, -4' | listed cpu.aik)" 'two 5 (-3)|.byte 0x02, 0xfc ; one -4'
}

test_plain_specs_are_told_apart() {
    cat >cpu.aik <<'END'
.const { f lt le eq }
.const { r0 r1 r2 sp }
bnz $.d,.addr := 1:6 .d:2 (.addr-.):8
br .addr := bnz:0 1:6 sp:2 (.addr-.):8
or $.d,$.s,$.t := 2:10 .d:2 .s:2 .t:2
mov $.d,$.s := 2:10 .d:2 .s:2 .s:2
halt := 2:10 0:6
pre .v := 3:8 .v:8
push .v := 3:8 (.v >> 8):8 0xf0:8 .v:8
END
    # shellcheck disable=SC2016 # these are registers
    {
        printf 'top: br top\nmov $r1,$r2\nhalt\npush 0x1234\npre 1\n' >prog.s
        equal "$(listed cpu.aik <prog.s)" 'L0000:|bnz $sp, L0000|or $r1, $r2, $r2|halt|push 0x1234|pre 0x01'
        equal "$(listed cpu.aik --pseudo <prog.s)" 'L0000:|br L0000|mov $r1, $r2|halt|push 0x1234|pre 0x01'
    }
}

test_a_built_disassembler_agrees() {
    aikgen build z80
    ./z80-as "$AIK_SOURCE/specs/examples/z80.s" -o prog.bin
    expect 0 ./z80-dis prog.bin --addresses
    aikgen dis z80 prog.bin --addresses | cmp - "$out"
}

test_the_emulator_example() {
    aikgen gen kysmet
    runtime_cc -std=c11 -Wall -Wextra -Wpedantic -Werror -I. kysmet.c \
        "$AIK_SOURCE/specs/examples/kysmet-emulator.c" "$AIK_BUILD/.libs/libaik.a"
    equal "$(./a.out <"$AIK_SOURCE/specs/examples/kysmet.s")" 'result = 7225'
}

run_tests "$@"
