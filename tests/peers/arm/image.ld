/* The sections in the order of specs/armv6m.aik, each straight after the one before. */
SECTIONS {
    .text 0 : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.*) }
    .data : { *(.data .data.*) }
    .bss : { *(.bss .bss.*) *(COMMON) }
    /DISCARD/ : { *(*) }
}
