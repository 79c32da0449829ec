// Feeds vectors.txt to the decoder of cpu.v. ports.vh connects as many operands as that has.
`include "cpu.v"

module bench;
    localparam WIDTH = `CPU_DECODER_OPERAND_BITS;
    reg [`CPU_INSTRUCTION_BITS-1:0] instr;
    reg [`CPU_ADDRESS_BITS-1:0] pc;
    wire valid;
    wire [`CPU_DECODER_ID_BITS-1:0] id;
    wire [`CPU_DECODER_LENGTH_BITS-1:0] length;
    tri0 [`OPERAND_COUNT*WIDTH:0] operands;

    cpu_decoder decoder (
        `include "ports.vh"
        .instr(instr), .pc(pc), .valid(valid), .id(id), .length(length)
    );

    reg [63:0] wanted_id, wanted_length, operand_count;
    reg signed [63:0] operand;
    reg [`OPERAND_COUNT*WIDTH:0] wanted;
    reg fits;
    integer file, i, count = 0, decoded = 0, wrong = 0;

    initial begin
        file = $fopen("vectors.txt", "r");
        while ($fscanf(file, "%h %h %h %h %h", instr, pc, wanted_id, wanted_length,
                       operand_count) == 5) begin
            wanted = 0;
            fits = operand_count <= `OPERAND_COUNT;
            for (i = 0; i < operand_count; i = i + 1) begin
                fits = $fscanf(file, "%h", operand) == 1 && fits;
                wanted[i*WIDTH +: WIDTH] = operand;
            end
            #1;
            count = count + 1;
            decoded = decoded + valid;
            if (valid !== (wanted_length != 0) || id !== wanted_id || length !== wanted_length ||
                operands !== wanted || !fits) begin
                wrong = wrong + 1;
                if (wrong <= 5)
                    $display("%h at %h: id %0d, length %0d, %h; wanted id %0d, length %0d, %h",
                             instr, pc, id, length, operands, wanted_id, wanted_length, wanted);
            end
        end
        $display("%0d vectors, %0d valid, %0d wrong", count, decoded, wrong);
    end
endmodule
