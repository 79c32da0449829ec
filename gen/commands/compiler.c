/* Runs the C compiler, in a scratch folder and with no shell, and finds the runtime for it.
 *
 * The runtime is found from where this program lies: beside it in the build tree, or else by the
 * way that leads from BINDIR to LIBDIR and INCLUDEDIR. So an installed tree can be moved. */
#include "commands/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has no header for it */

enum { TABLES, MAIN, PROGRAM, LOG, SCRATCH_FILES };

typedef struct {
    aiki_run *run;
    AIKI_COLUMN(const char *) words; /* the command */
    bool sanitized;
    const char *paths[SCRATCH_FILES];
} compilation;

/* ---- The runtime ---- */

/* Where `target` is, now that what was configured as BINDIR is `folder`. */
static const char *relocate(aiki_run *run, const char *folder, const char *target) {
    static const char bin[] = BINDIR "/";
    size_t common = 0;
    for (size_t i = 0; bin[i] && bin[i] == target[i]; i++)
        if (bin[i] == '/')
            common = i + 1;
    const char *moved = folder;
    for (size_t i = common; bin[i]; i++)
        if (bin[i] == '/' && i > common && bin[i - 1] != '/')
            moved = aiki_path_in(run, moved, "..");
    moved = aiki_path_in(run, moved, target + common);
    /* BINDIR may be a link to somewhere else. */
    return access(moved, F_OK) == 0 ? moved : target;
}

static const char *own_folder(aiki_run *run) {
    char *self = realpath("/proc/self/exe", NULL);
    const char *folder = self ? aiki_path_beside(run, self, "") : BINDIR;
    free(self);
    return folder;
}

static void add_word(compilation *job, const char *word) {
    *(const char **)aiki_need((void *)AIKI_PUSH(job->words)) = word;
    job->sanitized |= strncmp(word, "-fsanitize=", strlen("-fsanitize=")) == 0;
}

static bool add_runtime(compilation *job) {
    aiki_run *run = job->run;
    const char *folder = own_folder(run);
    const char *headers = aiki_path_in(run, folder, SOURCE_INCLUDEDIR);
    const char *tool = aiki_path_in(run, folder, "libaiktool.a");
    const char *library = aiki_path_in(run, folder, ".libs/libaik.a");
    if (access(library, F_OK) != 0) {
        headers = aiki_path_beside(run, relocate(run, folder, INCLUDEDIR "/aik"), ".");
        tool = relocate(run, folder, LIBDIR "/libaiktool.a");
        library = relocate(run, folder, LIBDIR "/libaik.a");
    }
    add_word(job, "-I");
    add_word(job, headers);
    add_word(job, tool);
    add_word(job, library);
    return access(library, R_OK) == 0 || aiki_cannot_read(run, library, errno);
}

/* ---- The command ---- */

/* Splits the text as a shell would, so quotes work, but runs no command in it. */
static bool add_words(compilation *job, const char *name, const char *text) {
    wordexp_t words;
    if (wordexp(text, &words, WRDE_NOCMD) != 0)
        return aiki_trouble(job->run, AIKI_USAGE, "%s cannot be split into words: %s", name, text);
    for (size_t i = 0; i < words.we_wordc; i++)
        add_word(job, aiki_format_text(job->run, "%s", words.we_wordv[i]));
    wordfree(&words);
    return true;
}

static bool add_variable(compilation *job, const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return add_words(job, name, value && *value ? value : otherwise);
}

/* A runtime that was compiled with a sanitizer links only with the same one. */
static bool compose(compilation *job) {
    if (!add_variable(job, "CC", RUNTIME_CC) || !add_words(job, "CFLAGS", RUNTIME_FLAGS) ||
        !add_variable(job, "CFLAGS", ""))
        return false;
    add_word(job, "-o");
    add_word(job, job->paths[PROGRAM]);
    add_word(job, job->paths[TABLES]);
    add_word(job, job->paths[MAIN]);
    return add_runtime(job) && add_variable(job, "LDFLAGS", "");
}

/* Returns whether the compiler succeeded. What it printed is in the log. */
static bool spawn(compilation *job, const char *last_word) {
    uint32_t count = job->words.count;
    const char **end = aiki_need(aiki_ccol_extend(&job->words.any, 2));
    end[0] = last_word;
    end[1] = NULL;
    char **words = (char **)job->words.items;
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, job->paths[LOG],
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600) ||
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO))
        aiki_out_of_memory();
    pid_t child = 0;
    int error = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    aiki_ccol_truncate(&job->words.any, count);
    if (error) {
        aiki_trouble(job->run, AIKI_COMPILER, "cannot run the C compiler '%s': %s", words[0],
                     strerror(error));
        aiki_note(&job->run->report, AIKI_NOWHERE, "set CC, or use 'aikgen as', which needs none");
        return false;
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void quote_log(compilation *job) {
    aiki_qcol log = aiki_qcol_new(&job->run->report.failed);
    aiki_read_bytes(job->paths[LOG], 0, &log);
    while (log.length && log.data[log.length - 1] == '\n')
        log.length--;
    if (log.length)
        aiki_note(&job->run->report, AIKI_NOWHERE, "it said:\n%s", aiki_qcol_text(&log));
    aiki_qcol_free(&log);
}

/* A static program starts sooner and runs anywhere, but not every toolchain can make one. */
static bool compile(compilation *job) {
    if (!job->sanitized && spawn(job, "-static"))
        return true;
    if (job->run->status != AIKI_EXIT_DONE)
        return false;
    if (spawn(job, NULL))
        return true;
    if (job->run->status == AIKI_EXIT_DONE) {
        aiki_trouble(job->run, AIKI_COMPILER, "the C compiler '%s' failed", job->words.items[0]);
        quote_log(job);
    }
    return false;
}

/* ---- The scratch folder ---- */

static bool write_scratch(aiki_run *run, const char *path, const aiki_qcol *bytes) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    int error = descriptor < 0 ? errno : aiki_write_and_close(descriptor, bytes);
    return !error || aiki_trouble(run, AIKI_FILE, "cannot write '%s': %s", path, strerror(error));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

bool gen_link_tool(aiki_run *run, const aiki_qcol *tables, const aiki_qcol *main_source,
                   aiki_qcol *program) {
    static const char *const names[SCRATCH_FILES] = {"tables.c", "main.c", "program", "log"};
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *folder = aiki_format_text(run, "%s%s/aikgen-XXXXXX", *parent == '/' ? "" : "./", parent);
    if (!mkdtemp(folder))
        return aiki_trouble(run, AIKI_FILE, "cannot write in '%s': %s", parent, strerror(errno));
    compilation job = {.run = run, .words.any = AIKI_CCOL(const char *, &run->report.failed)};
    for (size_t i = 0; i < SCRATCH_FILES; i++)
        job.paths[i] = aiki_path_in(run, folder, names[i]);
    bool done = write_scratch(run, job.paths[TABLES], tables) &&
                write_scratch(run, job.paths[MAIN], main_source) && compose(&job) && compile(&job);
    int error = done ? aiki_read_bytes(job.paths[PROGRAM], 0, program) : 0;
    if (error)
        done = aiki_cannot_read(run, job.paths[PROGRAM], error);
    /* CFLAGS may have made the compiler leave files of its own. */
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    aiki_ccol_free(&job.words.any);
    return done;
}
