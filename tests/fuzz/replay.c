/* Usage: replay TARGET FILE...
 *
 * Runs a fuzz target on files, without libFuzzer. It aborts on a fault. */
#include "fuzz.h"
#include "tool/run.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    for (int i = 2; i < argc; i++) {
        bool failed = false;
        aiki_qcol file = aiki_qcol_new(&failed);
        FUZZ_REQUIRE(aiki_read_bytes(argv[i], 0, &file) == 0 && file.length);
        /* With nothing to spare behind it, a sanitizer sees a read past the end. */
        uint8_t *exact = aiki_need(malloc(file.length));
        fuzz_run(argv[1], memcpy(exact, file.data, file.length), file.length);
        free(exact);
        aiki_qcol_free(&file);
    }
    return 0;
}
