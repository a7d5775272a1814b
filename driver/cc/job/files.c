#include "cc/job/files.h"

#include "forms/sniff.h"
#include "os/os.h"
#include "os/paths.h"
#include "source/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SOURCE_BYTES = 64 << 20 };

typedef struct source_file {
    clp_buf raw, text;
    bool has_text;
} source_file;

static source_file *find_file(const source_files *files, const char *path)
{
    size_t place = clp_index_find(&files->paths, path);
    return place == CLP_NOT_FOUND ? NULL : files->files[place];
}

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
    clp_buf raw = {0};
    exit_status status = file ? STATUS_DONE : read_input(path, &raw);
    if (status) {
        clp_buf_free(&raw);
        return status;
    }
    if (!file && !clp_equal(path, "-")) { /* inputs are read before any header */
        clp_list_add(&files->dependencies, path);
        clp_index_add(&files->listed, path);
    }
    *data = clp_buf_span(&(file ? file : add_file(files, path, raw))->raw);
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
    size_t known = files->listed.keys.count;
    if (clp_index_add(&files->listed, without_dots(path)) == known)
        clp_list_add(&files->dependencies, without_dots(path));
}

static int load(source_files *files, const char *path, source_file **file)
{
    clp_buf raw = {0};
    int error = clp_os_read(path, CLP_MAX_FILE_SIZE, &raw);
    if (error)
        clp_buf_free(&raw);
    *file = error ? NULL : add_file(files, path, raw);
    return error;
}

void files_preload(source_files *files, const char *path)
{
    source_file *file;
    if (!find_file(files, path) && !load(files, path, &file))
        files_depend_on(files, path);
}

bool files_read_text(source_files *files, const char *path, bool is_dependency, clp_span *text)
{
    source_file *file = find_file(files, path);
    if (!file) {
        int error = load(files, path, &file);
        if (error && error != ENOENT && error != ENOTDIR && error != EISDIR)
            warn("cannot read %s: %s", path, strerror(error));
        if (error)
            return false;
        if (is_dependency)
            files_depend_on(files, path);
    }
    if (file->raw.size > MOST_SOURCE_BYTES) {
        fail(STATUS_BAD_INPUT,
             "%s has %zu MiB, and a text file may have %d MiB; large tables belong in a buffer",
             path, file->raw.size >> 20, MOST_SOURCE_BYTES >> 20);
        files->has_refused = true;
        return false;
    }
    if (!file->has_text)
        file->has_text = clp_clean_text(clp_buf_span(&file->raw), &file->text);
    if (!file->has_text) {
        fail(STATUS_BAD_INPUT, "%s " CLP_NOT_TEXT ". Nor is it LLVM IR or SPIR-V", path);
        files->has_refused = true;
    }
    *text = clp_buf_span(&file->text);
    return file->has_text;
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

bool files_is_source(const compile_options *o, const char *path, clp_span data)
{
    if (o->language)
        return !clp_has_word("ir spir", o->language) && clp_sniff_form(data) == CLP_SOURCE;
    bool looks_like_ir = clp_span_starts(data, "; ModuleID") || clp_span_starts(data, "target ") ||
                         clp_span_starts(data, "source_filename");
    static const char *const endings[] = {".ll", ".bc", ".spv", ".spir", ".spvasm", ".clb"};
    for (size_t i = 0; i < CLP_COUNT(endings); i++)
        looks_like_ir |= clp_os_equal_ignoring_case(clp_path_ending(path), endings[i]);
    return !looks_like_ir && !clp_is_bundle(data) && clp_sniff_form(data) == CLP_SOURCE;
}

const char *files_header_folder(void)
{
    static clp_buf folder;
    if (!folder.size && clp_os_own_folder(&folder) == 0)
        clp_buf_puts(&folder, "/include");
    return clp_buf_str(&folder);
}
