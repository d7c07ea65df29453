#include "tool/files.h"

#include "passes/passes.h"
#include "tool/messages.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

char *sibling_path(const char *name)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    return g_build_filename(folder, name, NULL);
}

const char *input_name(const char *path)
{
    return g_str_equal(path, "-") ? "<stdin>" : path;
}

char *path_from_here(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *prefix = g_build_filename(here, "/", NULL);
    g_autofree char *absolute = g_canonicalize_filename(path, here);
    return g_strdup(absolute + (g_str_has_prefix(absolute, prefix) ? strlen(prefix) : 0));
}

bool make_folder(const char *path, int mode)
{
    return g_mkdir_with_parents(path, mode) == 0 && access(path, W_OK) == 0;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *position G_GNUC_UNUSED)
{
    return remove(path);
}

void remove_tree(const char *path)
{
    enum { MOST_OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void set_error_from_errno(GError **error, const char *action)
{
    int number = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number), "%s: %s", action,
                g_strerror(number));
}

// Not g_file_get_contents, which would read an endless stream until memory ran out.
static GString *read_bounded(FILE *stream, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char chunk[1 << 16];
    while (!feof(stream) && text->len <= SOURCE_SIZE_LIMIT) {
        size_t count = fread(chunk, 1, sizeof chunk, stream);
        if (ferror(stream)) {
            set_error_from_errno(error, "cannot read");
            return NULL;
        }
        g_string_append_len(text, chunk, (gssize)count);
    }
    if (text->len > SOURCE_SIZE_LIMIT) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "the file is larger than the limit of %d MiB", SOURCE_SIZE_LIMIT >> 20);
        return NULL;
    }
    return g_steal_pointer(&text);
}

GString *read_source(const char *path, GError **error)
{
    if (g_str_equal(path, "-"))
        return read_bounded(stdin, error);
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        set_error_from_errno(error, "cannot read");
        return NULL;
    }
    GString *text = read_bounded(stream, error);
    fclose(stream);
    return text;
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool same_file(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && same_inode(&a, &b);
}

static bool is_open_as(const struct stat *file, int descriptor)
{
    struct stat open_file;
    return fstat(descriptor, &open_file) == 0 && same_inode(file, &open_file);
}

static bool write_stream(FILE *stream, const char *bytes, size_t length, GError **error)
{
    if (stream && fwrite(bytes, 1, length, stream) == length && fflush(stream) == 0)
        return true;
    set_error_from_errno(error, "cannot write");
    return false;
}

static bool write_device(const char *path, const char *bytes, size_t length, GError **error)
{
    FILE *stream = fopen(path, "wbe");
    bool written = write_stream(stream, bytes, length, error);
    if (stream)
        fclose(stream);
    return written;
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static char *follow_links(const char *path)
{
    char *current = g_strdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        g_autofree char *target = g_file_read_link(current, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(current);
        g_free(current);
        current = g_build_filename(g_path_is_absolute(target) ? "" : folder, target, NULL);
    }
    return current;
}

static bool replace_file(const char *path, const struct stat *old, const char *bytes, size_t length,
                         GError **error)
{
    g_autofree char *target = follow_links(path);
    mode_t mode = old ? old->st_mode & ACCESSPERMS : DEFFILEMODE;

    // An interrupt waits until the temporary file is gone.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    g_autoptr(GError) cause = NULL;
    bool written = g_file_set_contents_full(target, bytes, (gssize)length,
                                            G_FILE_SET_CONTENTS_CONSISTENT, (int)mode, &cause);
    if (written && old)
        chmod(target, mode); // the umask has had its say, which it should not on an existing file
    sigprocmask(SIG_SETMASK, &before, NULL);

    // GLib's message names the temporary file, and ends with the system's reason.
    if (!written)
        g_set_error(error, cause->domain, cause->code, "cannot write%s",
                    strrchr(cause->message, ':'));
    return written;
}

static bool write_path(const char *path, const char *bytes, size_t length, GError **error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno == ENOENT)
        return replace_file(path, NULL, bytes, length, error);
    // /dev/stdout may lead to a regular file, which the shell has open and is writing too.
    if (exists && is_open_as(&old, STDOUT_FILENO))
        return write_stream(stdout, bytes, length, error);
    if (exists && is_open_as(&old, STDERR_FILENO))
        return write_stream(stderr, bytes, length, error);
    if (!exists || access(path, W_OK) != 0) {
        set_error_from_errno(error, "cannot write");
        return false;
    }
    return S_ISREG(old.st_mode) ? replace_file(path, &old, bytes, length, error)
                                : write_device(path, bytes, length, error);
}

bool write_output(const char *path, const char *bytes, size_t length)
{
    g_autoptr(GError) error = NULL;
    bool to_stdout = !path || g_str_equal(path, "-");
    bool written = to_stdout ? write_stream(stdout, bytes, length, &error)
                             : write_path(path, bytes, length, &error);
    if (!written)
        fail_at(to_stdout ? "<stdout>" : path, "%s", error->message);
    return written;
}
