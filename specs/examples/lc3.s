; Reads a line, and writes it back in reverse.

        .ORIG   x3000
        LEA     R0, PROMPT
        PUTS
        LEA     R1, BUFFER      ; where the next character goes
        AND     R2, R2, #0      ; how many there are
        LD      R3, ROOM

READ    GETC
        OUT
        ADD     R4, R0, #-10    ; a line feed ends the line
        BRz     WRITE
        STR     R0, R1, #0
        ADD     R1, R1, #1
        ADD     R2, R2, #1
        ADD     R3, R3, #-1
        BRp     READ

WRITE   ADD     R2, R2, #-1
        BRn     DONE
        ADD     R1, R1, #-1
        LDR     R0, R1, #0
        OUT
        BR      WRITE
DONE    HALT

ROOM    .FILL   #40
PROMPT  .STRINGZ "Say something: "
BUFFER  .BLKW   #40
        .END
