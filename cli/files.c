/* Reading inputs, and writing outputs whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

enum {
    MAX_FILE_MIB = 16
};

struct cli_file {
    struct cli_file *next;
    const char *path;
    FILE *stream;
    bool is_output;
    bool exists; /* as a regular file, which `status` describes */
    struct stat status;
    char *target; /* for an output that is renamed into place: `path`, with links followed */
    char *temporary;
};

static vsk_status cannot(const struct cli *cli, bool write, const char *path, const char *why)
{
    cli_error(cli, (struct vsk_place){path}, write ? "cannot-write" : "cannot-read", NULL,
              "cannot %s the file: %s", write ? "write" : "read", why);
    return VSK_BAD_INPUT;
}

static vsk_status add_file(struct cli *cli, const char *path, struct cli_file **file)
{
    CLI_TRY(cli_alloc(cli, 1, sizeof **file + strlen(path) + 1, file));
    (*file)->path = memcpy(*file + 1, path, strlen(path));
    (*file)->next = cli->files;
    cli->files = *file;
    return VSK_OK;
}

vsk_status cli_open_input(struct cli *cli, const char *path, FILE **stream)
{
    struct cli_file *file;

    CLI_TRY(add_file(cli, path, &file));
    *stream = file->stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!*stream || fstat(fileno(*stream), &file->status) != 0)
        return cannot(cli, false, path, strerror(errno));
    file->exists = S_ISREG(file->status.st_mode);
    return S_ISDIR(file->status.st_mode) ? cannot(cli, false, path, strerror(EISDIR)) : VSK_OK;
}

vsk_status cli_read_file(struct cli *cli, const char *path, struct vsk_input *input)
{
    const size_t limit = (size_t)MAX_FILE_MIB << 20;
    FILE *stream;
    char *data;

    CLI_TRY(cli_open_input(cli, path, &stream));

    /* A pipe has no size, and untouched pages cost nothing. */
    struct cli_file *file = cli->files;
    const size_t stated = (size_t)file->status.st_size;
    const size_t room = (file->exists && stated && stated < limit ? stated : limit) + 1;

    CLI_TRY(cli_alloc(cli, room + 1, 1, &data));
    *input = (struct vsk_input){file->path, data, fread(data, 1, room, stream)};
    if (ferror(stream))
        return cannot(cli, false, path, strerror(errno));
    if (input->size > limit)
        return cli_error(cli, (struct vsk_place){path}, "cannot-read", NULL,
                         "the file is larger than the limit of %d MiB", MAX_FILE_MIB);
    if (stream != stdin)
        fclose(stream);
    file->stream = NULL;
    return VSK_OK;
}

static mode_t mode_for(const struct cli_file *file)
{
    const mode_t mask = umask(0);

    umask(mask);
    return file->exists ? file->status.st_mode & 0777 : 0666 & ~mask;
}

static vsk_status open_temporary(struct cli *cli, struct cli_file *file)
{
    char *name;

    if (file->exists && access(file->path, W_OK) != 0)
        return cannot(cli, true, file->path, strerror(errno));
    file->target = file->exists ? realpath(file->path, NULL) : strdup(file->path);
    if (!file->target)
        return VSK_NO_MEMORY;
    CLI_TRY(cli_defer(cli, free, file->target));
    CLI_TRY(cli_alloc(cli, strlen(file->target) + sizeof ".XXXXXX", 1, &name));
    sprintf(name, "%s.XXXXXX", file->target);

    const int descriptor = mkstemp(name);

    if (descriptor < 0)
        return cannot(cli, true, file->path, strerror(errno));
    file->temporary = name;
    fchmod(descriptor, mode_for(file));
    file->stream = fdopen(descriptor, "wb");
    if (!file->stream)
        close(descriptor);
    return file->stream ? VSK_OK : VSK_NO_MEMORY;
}

vsk_status cli_open_output(struct cli *cli, const char *path, FILE **stream)
{
    struct cli_file *file;

    *stream = stdout;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return VSK_OK;
    CLI_TRY(add_file(cli, path, &file));
    file->is_output = true;

    const bool found = stat(path, &file->status) == 0;

    file->exists = found && S_ISREG(file->status.st_mode);
    if (file->exists || !found)
        CLI_TRY(open_temporary(cli, file));
    else /* a device or a pipe is written to, not replaced */
        file->stream = fopen(path, "wb");
    *stream = file->stream;
    return *stream ? VSK_OK : cannot(cli, true, path, strerror(errno));
}

vsk_status cli_write_output(struct cli *cli, const char *path, struct vsk_buffer *released)
{
    FILE *stream;
    vsk_status status = cli_open_output(cli, path, &stream);

    if (status == VSK_OK && fwrite(released->data, 1, released->size, stream) != released->size)
        status = cannot(cli, true, path, strerror(errno));
    vsk_buffer_release(released);
    return status;
}

/* The folder's status, and the name within it. */
static const char *locate(const struct cli_file *file, struct stat *folder)
{
    char *slash = strrchr(file->target, '/');

    *folder = (struct stat){0};
    if (slash)
        *slash = '\0';
    stat(slash ? file->target : ".", folder);
    if (slash)
        *slash = '/';
    return slash ? slash + 1 : file->target;
}

static bool same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool same_file(const struct cli_file *a, const struct cli_file *b)
{
    struct stat a_folder;
    struct stat b_folder;

    if (a->exists && b->exists)
        return same_inode(&a->status, &b->status);
    return a->target && b->target && strcmp(locate(a, &a_folder), locate(b, &b_folder)) == 0 &&
           same_inode(&a_folder, &b_folder);
}

static vsk_status finish_stream(const struct cli *cli, struct cli_file *file, vsk_status status)
{
    if (!file->stream || file->stream == stdin)
        return status;

    const bool had_error = ferror(file->stream) != 0;
    const bool failed = fclose(file->stream) != 0 || had_error;

    if (status != VSK_OK || !file->is_output)
        return status;
    if (failed)
        return cannot(cli, true, file->path, strerror(errno));
    for (const struct cli_file *other = cli->files; other; other = other->next)
        if (other != file && same_file(file, other))
            return cannot(cli, true, file->path,
                          other->is_output ? "it is named for two outputs" : "it is also an input");
    return VSK_OK;
}

vsk_status cli_close_files(struct cli *cli, vsk_status status)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == VSK_OK)
        status = cannot(cli, true, "standard output", strerror(errno));
    for (struct cli_file *file = cli->files; file; file = file->next)
        status = finish_stream(cli, file, status);
    for (const struct cli_file *file = cli->files; file; file = file->next) {
        if (status == VSK_OK && file->temporary && rename(file->temporary, file->target) != 0)
            status = cannot(cli, true, file->path, strerror(errno));
        if (status != VSK_OK && file->temporary)
            unlink(file->temporary);
    }
    cli->files = NULL;
    return status;
}
