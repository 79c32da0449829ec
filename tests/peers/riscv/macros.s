# The arguments and labels of macros, and `. =`, as GNU as reads them.
        .macro  bytes list=9
        .byte   \list
        .endm
        .macro  say text
        .asciz  "\text"
        .endm
        .macro  strings all:vararg
        .ascii  \all
        .endm
        .macro  twice line
        \line
        \line
        .endm
        .macro  once
        .ifndef table
table:  .word   7
        .endif
        .endm
        .macro  number
        .byte   \@
        .endm

start:  beqz    a0, past
        twice   "addi a0, a0, 1"
        . = 32
past:   bnez    a0, start
1:      nop
01:     j       1b
        . = . + 8
        . = past + 48

        .section .text.more
        nop
        . = 8
more:   .word   more, table

        .data
        .word   1
        . = 8
here:   .word   here
        bytes   "1, 2"
        bytes   list="3"
        bytes   ""
        say     "Hello, \"world\"\n"
        say     plain
        strings "ab", "c"
        once
        once
        .rept   2
        number
        .ifndef single
single: .byte   5
        .endif
        .endr
        number

        .section .data.code, "ax"
        nop
        .balign 16
        .word   1, 2, 3, 4

        .bss
        . = 16
buffer: .zero   4
        .text
        .word   buffer
