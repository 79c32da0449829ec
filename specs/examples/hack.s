// Draws a staircase of 16 steps at the top left of the screen, and waits for a key.

    @SCREEN
    D=A
    @row            // a name that is no label is a variable: this one is at 16
    M=D
    @pixels
    M=1

(STEP)
    @pixels
    D=M
    @row
    A=M
    M=D             // draws one row

    @32             // a row of the screen has 32 words
    D=A
    @row
    M=D+M

    @pixels
    D=M+1
    @WAIT
    D;JEQ           // that row was full
    @pixels
    M=D+M           // one more pixel: 2 * pixels + 1
    @STEP
    0;JMP

(WAIT)
    @KBD
    D=M
    @WAIT
    D;JEQ
(END)
    @END
    0;JMP
