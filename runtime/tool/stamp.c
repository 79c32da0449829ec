/* Raw bytes have no first line to know them by. So such a file gets an extended attribute that says
 * what was written, where the file system has those. */
#include "tool/run.h"

#ifdef __linux__
#include <sys/xattr.h>

static const char attribute[] = "user.aikgen";

/* FNV-1a of the length and the first bytes: to copy over a file leaves its attributes. */
static uint64_t digest(const aiki_qcol *start, uint64_t length) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325) ^ length;
    for (size_t i = 0; i < start->length && i < AIKI_TELLING_BYTES; i++)
        hash = (hash ^ start->data[i]) * UINT64_C(0x100000001b3);
    return hash;
}

void aiki_stamp(int descriptor, const aiki_qcol *bytes) {
    uint64_t hash = digest(bytes, bytes->length);
    (void)fsetxattr(descriptor, attribute, &hash, sizeof hash, 0);
}

bool aiki_is_stamped(const char *path, const aiki_qcol *start, uint64_t length) {
    uint64_t hash = 0;
    return getxattr(path, attribute, &hash, sizeof hash) == sizeof hash &&
           hash == digest(start, length);
}
#else
void aiki_stamp(int descriptor, const aiki_qcol *bytes) {
    (void)descriptor;
    (void)bytes;
}

bool aiki_is_stamped(const char *path, const aiki_qcol *start, uint64_t length) {
    (void)path;
    (void)start;
    (void)length;
    return false;
}
#endif
