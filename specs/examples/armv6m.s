@ Sums an array on a Cortex-M0, and leaves the result in RAM.
        .syntax unified
        .equ    RAM, 0x20000000

@ The processor starts by reading the stack pointer and the address of the first instruction.
        .word   RAM + 0x1000
        .word   reset                   @ a function, so its low bit is set

        .thumb_func
reset:  ldr     r0, =numbers            @ these values go in a literal pool
        movs    r1, #5
        bl      sum
        ldr     r1, =RAM
        str     r0, [r1]
halt:   wfi
        b       halt
        .ltorg                          @ which stands here, where nothing runs into it

@ Returns the sum of the r1 words at r0.
        .type   sum, %function
sum:    push    {r4, lr}
        movs    r4, #0
1:      ldm     r0!, {r2}
        adds    r4, r2
        subs    r1, #1
        bne     1b
        movs    r0, r4
        pop     {r4, pc}

        .section .rodata
        .balign 4
numbers:
        .word   2, 3, 5, 7, 11
