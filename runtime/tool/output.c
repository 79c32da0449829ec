/* Writes the outputs of a run: all of them whole, or none.
 *
 *   1. Find where each path leads. Refuse one that is an input or another output, or that the
 *      user did not name and that holds something else.
 *   2. Write streams and devices, which cannot be taken back, and may block.
 *   3. With signals held back, write each file under a temporary name beside its target.
 *   4. Swap them all in, and remove the old files; or, if a swap fails, swap back.
 *
 * Only SIGKILL can leave a temporary file behind, and nothing can leave part of an output. */
#include "tool/run.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_LINKS = 40, SERIAL_DIGITS = 8 };

typedef enum { NEW_FILE, OLD_FILE, DEVICE, STANDARD_OUTPUT } target_kind;

typedef struct {
    const aiki_output *output;
    target_kind kind;
    const char *path;   /* with links followed */
    struct stat status; /* of the folder, for a new file */
    char *temporary;
    bool littered; /* a file has the temporary name: the new one, or the old one after a swap */
} target;

aiki_qcol *aiki_output_add_like(aiki_run *run, aiki_output output) {
    output.bytes = aiki_need(aiki_arena_take(&run->report.arena, sizeof *output.bytes));
    *output.bytes = aiki_qcol_new(&run->report.failed);
    *(aiki_output *)aiki_need(AIKI_PUSH(run->outputs)) = output;
    return output.bytes;
}

aiki_qcol *aiki_output_add(aiki_run *run, const char *path) {
    return aiki_output_add_like(run, (aiki_output){.path = path});
}

int aiki_write_all(int descriptor, const aiki_qcol *bytes) {
    for (size_t done = 0; done < bytes->length;) {
        ssize_t count = write(descriptor, bytes->data + done, bytes->length - done);
        if (count < 0 && errno != EINTR)
            return errno;
        done += count < 0 ? 0 : (size_t)count;
    }
    return 0;
}

/* Returns whether there was no error. */
static bool check(aiki_run *run, const target *file, int error) {
    const char *path = file->output->path;
    if (!error)
        return true;
    if (strcmp(path, "-") == 0)
        return aiki_trouble(run, AIKI_FILE, "cannot write to standard output: %s", strerror(error));
    return aiki_trouble(run, AIKI_FILE, "cannot write '%s': %s", path, strerror(error));
}

/* ---- Where a path leads ---- */

static bool same_file(const struct stat *left, const struct stat *right) {
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

static bool is_standard_output(const struct stat *status) {
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && same_file(status, &standard);
}

bool aiki_is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || is_standard_output(&status)));
}

/* Unlike realpath, this follows a link to a file that is not there yet. */
static const char *follow_links(aiki_run *run, const char *path) {
    char link[PATH_MAX];
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0)
            break;
        link[length] = '\0';
        path = aiki_path_beside(run, path, link);
    }
    return path;
}

static int locate(aiki_run *run, target *file) {
    const char *path = file->path = file->output->path;
    if (strcmp(path, "-") == 0) {
        file->kind = STANDARD_OUTPUT;
        return fstat(STDOUT_FILENO, &file->status) == 0 ? 0 : errno;
    }
    bool exists = stat(path, &file->status) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return errno;
    if (exists && !S_ISREG(file->status.st_mode)) {
        file->kind = DEVICE;
        return S_ISDIR(file->status.st_mode) ? EISDIR : 0;
    }
    file->path = follow_links(run, path);
    if (!exists) {
        file->kind = NEW_FILE;
        return stat(aiki_path_beside(run, file->path, "."), &file->status) == 0 ? 0 : errno;
    }
    /* /dev/stdout may lead to a file that the shell opened to append to. */
    file->kind =
        file->path != path && is_standard_output(&file->status) ? STANDARD_OUTPUT : OLD_FILE;
    return file->kind == STANDARD_OUTPUT || access(file->path, W_OK) == 0 ? 0 : errno;
}

static bool same_target(const target *left, const target *right) {
    if (!same_file(&left->status, &right->status))
        return false;
    if (left->kind == NEW_FILE)
        return strcmp(aiki_path_name(left->path), aiki_path_name(right->path)) == 0;
    /* Any number of outputs may go to /dev/null. */
    return !S_ISCHR(left->status.st_mode) || (left->kind != DEVICE && right->kind != DEVICE);
}

static const aiki_input *input_at(const aiki_run *run, const target *file) {
    const aiki_input *inputs = run->inputs.items;
    for (uint32_t i = 0; i < run->inputs.count; i++)
        if (inputs[i].regular && inputs[i].device == file->status.st_dev &&
            inputs[i].inode == file->status.st_ino)
            return &inputs[i];
    return NULL;
}

static const target *earlier_target(const target *first, const target *file) {
    for (const target *other = first; other < file; other++)
        if (same_target(other, file))
            return other;
    return NULL;
}

/* A file that cannot be read might be anything. */
static aiki_ownership ownership_of(aiki_run *run, const target *file) {
    const aiki_file_kind *kind = file->output->kind;
    if (!kind || file->kind != OLD_FILE || file->status.st_size == 0)
        return AIKI_OURS;
    aiki_qcol old = aiki_qcol_new(&run->report.failed);
    aiki_ownership found = AIKI_NOT_OURS;
    bool readable = aiki_read_bytes(file->path, kind->telling_bytes, &old) == 0;
    if (readable && !kind->mark)
        found = kind->matches(&old, file->output->subject);
    if (readable && found != AIKI_OURS &&
        (kind->mark ? memmem(old.data, old.length, kind->mark, strlen(kind->mark)) != NULL
                    : aiki_is_stamped(file->path, &old, (uint64_t)file->status.st_size)))
        found = AIKI_OURS;
    aiki_qcol_free(&old);
    return found;
}

static bool is_free(aiki_run *run, const target *first, const target *file) {
    const char *path = file->output->path;
    const aiki_input *input = input_at(run, file);
    const target *other = earlier_target(first, file);
    if (input)
        return aiki_trouble(run, AIKI_CLASH, "the output '%s' would overwrite the input '%s'", path,
                            input->path);
    if (other && strcmp(other->output->path, path) == 0)
        return aiki_trouble(run, AIKI_CLASH, "two outputs would go to '%s'", path);
    if (other)
        return aiki_trouble(run, AIKI_CLASH, "the outputs '%s' and '%s' are the same file",
                            other->output->path, path);
    if (ownership_of(run, file) != AIKI_NOT_OURS)
        return true;
    aiki_trouble(run, AIKI_CLASH, "'%s' is in the way, and %s", path,
                 file->output->kind->complaint);
    aiki_note(&run->report, AIKI_NOWHERE, "%s", file->output->kind->advice);
    return false;
}

/* Whether there is an old file of the output's kind that this run has no other use for. */
static bool would_go_stale(aiki_run *run, const target *first, const target *file) {
    if (file->kind != OLD_FILE || input_at(run, file) || earlier_target(first, file))
        return false;
    aiki_ownership found = ownership_of(run, file);
    if (found == AIKI_PERHAPS_OURS)
        aiki_say(&run->report, AIKI_LEFT_OVER, AIKI_NOWHERE,
                 "'%s' is left as it is, and no word of this program is in it; remove it if it is "
                 "an old image",
                 file->output->path);
    return found == AIKI_OURS;
}

/* ---- Writing ---- */

static bool is_file(const target *file) {
    return file->kind == NEW_FILE || file->kind == OLD_FILE;
}

int aiki_write_and_close(int descriptor, const aiki_qcol *bytes) {
    int error = aiki_write_all(descriptor, bytes);
    if (close(descriptor) != 0 && !error)
        error = errno;
    return error;
}

static int write_stream(const target *file) {
    (void)signal(SIGPIPE, SIG_IGN);
    if (file->kind == STANDARD_OUTPUT)
        return aiki_write_all(STDOUT_FILENO, file->output->bytes);
    int descriptor = open(file->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return descriptor < 0 ? errno : aiki_write_and_close(descriptor, file->output->bytes);
}

/* Only a privileged user can give a file away, and not every file system has modes. */
static void inherit(int descriptor, const struct stat *old, mode_t execute) {
    mode_t mode = (old->st_mode & 0777) | (execute & old->st_mode >> 2);
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, old->st_gid) != 0)
        mode &= ~(mode_t)070 | mode << 3; /* another group gets no more than everyone had */
    (void)fchmod(descriptor, mode);
}

static int write_temporary(target *file, unsigned *serial) {
    mode_t mode = file->output->executable ? 0777 : 0666;
    char *digits = file->temporary + strlen(file->temporary) - SERIAL_DIGITS;
    int descriptor = -1;
    do {
        (void)snprintf(digits, SERIAL_DIGITS + 1, "%08x", (*serial)++);
        descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          file->kind == OLD_FILE ? 0600 : mode);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        return errno;
    file->littered = true;
    if (file->kind == OLD_FILE)
        inherit(descriptor, &file->status, mode & 0111);
    if (file->output->stamped)
        aiki_stamp(descriptor, file->output->bytes);
    return aiki_write_and_close(descriptor, file->output->bytes);
}

/* Unlike a rename over the old file, this can be undone, and does not make ext4 wait for the disk.
   Not every system or file system has it. */
static bool exchange(const target *file) {
#ifdef RENAME_EXCHANGE
    return renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->path, RENAME_EXCHANGE) == 0;
#else
    (void)file;
    return false;
#endif
}

static int swap_in(target *file) {
    if (file->kind == OLD_FILE && exchange(file))
        return 0;
    if (rename(file->temporary, file->path) != 0)
        return errno;
    file->littered = false;
    return 0;
}

static void swap_back(const target *file) {
    if (file->kind == NEW_FILE)
        unlink(file->path);
    else if (file->littered)
        exchange(file);
}

static void replace_files(aiki_run *run, target *files, size_t count) {
    /* Running out of memory ends the process, so nothing is allocated once there are files. */
    for (size_t i = 0; i < count; i++)
        files[i].temporary =
            aiki_format_text(run, "%s00000000", aiki_path_beside(run, files[i].path, ".aik-"));
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    unsigned serial = (unsigned)getpid() << 8;
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++)
        sound = !is_file(&files[i]) || check(run, &files[i], write_temporary(&files[i], &serial));
    size_t swapped = 0;
    while (sound && swapped < count) {
        target *file = &files[swapped];
        sound = !is_file(file) || check(run, file, swap_in(file));
        swapped += sound;
    }
    while (!sound && swapped > 0)
        swap_back(&files[--swapped]);
    for (size_t i = 0; i < count; i++)
        if (files[i].littered)
            unlink(files[i].temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void write_outputs(aiki_run *run, const aiki_output *outputs, size_t output_count) {
    target *files = aiki_need(aiki_arena_take(&run->report.arena, output_count * sizeof *files));
    size_t count = 0;
    /* The outputs that only renew a file come last, as they give way to the others. */
    for (size_t i = 0; i < 2 * output_count; i++) {
        const aiki_output *output = &outputs[i % output_count];
        if (output->only_renews != (i >= output_count))
            continue;
        target *file = &files[count];
        *file = (target){.output = output};
        int error = locate(run, file);
        if (output->only_renews && !would_go_stale(run, files, file))
            continue;
        if (!check(run, file, error) || !is_free(run, files, file))
            return;
        count++;
    }
    if (!aiki_show_report(run))
        return;
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < count; i++)
        if (!is_file(&files[i]) && !check(run, &files[i], write_stream(&files[i])))
            return;
    replace_files(run, files, count);
}

void aiki_write_outputs(aiki_run *run) {
    const aiki_output *outputs = run->outputs.items;
    if (aiki_show_report(run) && run->outputs.count)
        write_outputs(run, outputs, run->outputs.count);
    for (uint32_t i = 0; i < run->outputs.count; i++)
        if (outputs[i].bytes->capacity)
            aiki_qcol_free(outputs[i].bytes);
    aiki_ccol_truncate(&run->outputs.any, 0);
}
