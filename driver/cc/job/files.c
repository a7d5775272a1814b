#include "cc/job/files.h"

#include "common/whole_files.h"
#include "forms/sniff.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SOURCE_BYTES = 64 << 20 };

typedef struct source_file {
    clp_buf raw;
    clp_buf text; /* cleaned from `raw` when it is first needed */
    bool has_text;
} source_file;

static source_file *find_file(const source_files *files, const char *path)
{
    size_t place = clp_index_find(&files->paths, path);
    return place == CLP_NOT_FOUND ? NULL : files->files[place];
}

/* The file takes over `raw`. It replaces an earlier file of that path. */
static source_file *add_file(source_files *files, const char *path, clp_buf raw)
{
    size_t place = clp_index_add(&files->paths, path);
    clp_reserve(&files->files, &files->capacity, place + 1, sizeof(source_file *));
    files->files[place] = clp_zalloc(1, sizeof(source_file));
    files->files[place]->raw = raw;
    return files->files[place];
}

void files_add_text(source_files *files, const char *path, clp_span text)
{
    clp_buf raw = {0};
    clp_buf_add(&raw, text.data, text.size);
    add_file(files, path, raw);
}

exit_status files_read_input(source_files *files, const char *path, clp_span *data)
{
    const source_file *file = find_file(files, path);
    if (!file) {
        clp_buf raw = {0};
        exit_status status = read_input(path, &raw);
        if (status) {
            clp_buf_free(&raw);
            return status;
        }
        /* Inputs are read before any header, so this path is not listed yet. */
        if (!clp_equal(path, "-")) {
            clp_list_add(&files->dependencies, path);
            clp_index_add(&files->listed, path);
        }
        file = add_file(files, path, raw);
    }
    *data = clp_buf_span(&file->raw);
    return STATUS_DONE;
}

static const char *without_dots(const char *path)
{
    while (clp_starts_with(path, "./"))
        path += 2;
    return path;
}

void files_depend_on(source_files *files, const char *path)
{
    path = without_dots(path);
    if (clp_index_find(&files->listed, path) != CLP_NOT_FOUND)
        return;
    clp_index_add(&files->listed, path);
    clp_list_add(&files->dependencies, path);
}

/* Reads the file and adds it. Returns NULL, with an errno in `error`, if it cannot be read. */
static source_file *load(source_files *files, const char *path, int *error)
{
    clp_buf raw = {0};
    *error = clp_os_read(path, CLP_MAX_FILE_SIZE, &raw);
    if (*error) {
        clp_buf_free(&raw);
        return NULL;
    }
    return add_file(files, path, raw);
}

void files_preload(source_files *files, const char *path)
{
    if (find_file(files, path))
        return;
    int ignored;
    if (load(files, path, &ignored))
        files_depend_on(files, path);
}

static exit_status make_text(source_file *file, const char *path)
{
    if (file->has_text)
        return STATUS_DONE;
    if (file->raw.size > MOST_SOURCE_BYTES)
        return fail(
            STATUS_BAD_INPUT,
            "%s has %zu MiB, and a text file may have %d MiB; large tables belong in a buffer",
            path, file->raw.size >> 20, MOST_SOURCE_BYTES >> 20);
    if (!clp_clean_text(clp_buf_span(&file->raw), &file->text))
        return fail(STATUS_BAD_INPUT, "%s " CLP_NOT_TEXT ". Nor is it LLVM IR or SPIR-V", path);
    file->has_text = true;
    return STATUS_DONE;
}

bool files_read_text(source_files *files, const char *path, bool is_dependency, clp_span *text)
{
    source_file *file = find_file(files, path);
    if (!file) {
        int error;
        file = load(files, path, &error);
        if (!file) {
            bool is_missing = error == ENOENT || error == ENOTDIR || error == EISDIR;
            if (!is_missing)
                warn("cannot read %s: %s", path, strerror(error));
            return false;
        }
        if (is_dependency)
            files_depend_on(files, path);
    }
    if (make_text(file, path) != STATUS_DONE) {
        files->has_refused = true;
        return false;
    }
    *text = clp_buf_span(&file->text);
    return true;
}

void files_free(source_files *files)
{
    for (size_t i = 0; i < files->paths.keys.count; i++) {
        clp_buf_free(&files->files[i]->raw);
        clp_buf_free(&files->files[i]->text);
        free(files->files[i]);
    }
    free(files->files);
    clp_index_free(&files->paths);
    clp_index_free(&files->listed);
    clp_list_free(&files->dependencies);
    *files = (source_files){0};
}

/* LLVM IR as text has no signature, so it is known by its ending or by how it usually starts. A
 * file with the ending of another compiled form is no source either, whatever it holds. */
static bool looks_compiled(const char *path, clp_span data)
{
    static const char *const STARTS[] = {"; ModuleID", "target ", "source_filename"};
    static const char *const ENDINGS[] = {".ll", ".bc", ".spv", ".spir", ".spvasm", ".clb"};
    for (size_t i = 0; i < CLP_COUNT(ENDINGS); i++)
        if (clp_os_equal_ignoring_case(clp_path_ending(path), ENDINGS[i]))
            return true;
    return clp_span_starts_any(data, STARTS, CLP_COUNT(STARTS)) || clp_is_bundle(data);
}

bool files_is_source(const char *language, const char *path, clp_span data)
{
    bool is_compiled = language ? clp_has_word("ir spir", language) : looks_compiled(path, data);
    return !is_compiled && clp_sniff_form(data) == CLP_SOURCE;
}

bool files_are_same(const char *a, const char *b)
{
    clp_file_info first, second;
    if (clp_os_info(a, &first) != 0 || clp_os_info(b, &second) != 0)
        return false;
    return first.device == second.device && first.inode == second.inode;
}

const char *files_header_folder(void)
{
    static clp_buf folder;
    if (!folder.size && clp_os_own_folder(&folder) == 0)
        clp_buf_puts(&folder, "/include");
    return clp_buf_str(&folder);
}

bool files_is_own_header(const char *path)
{
    return clp_starts_with(path, files_header_folder());
}
