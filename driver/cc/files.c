/* The files that a job reads. Each is read once, so every stage and variant sees the same bytes. */
#include "base/text.h"
#include "cc/job.h"
#include "format/sniff.h"
#include "os/os.h"

#include <errno.h>
#include <string.h>

enum { MOST_SOURCE_BYTES = 64 << 20 };

struct source_file {
    source_file *next;
    clp_buf path, raw, text;
    bool has_text;
};

static source_file *find_file(const job *j, const char *path)
{
    source_file *file = j->files;
    while (file && !clp_equal(file->path.data, path))
        file = file->next;
    return file;
}

static source_file *add_file(job *j, const char *path, clp_buf raw)
{
    source_file *file = clp_zalloc(1, sizeof *file);
    *file = (source_file){.next = j->files, .raw = raw};
    clp_buf_puts(&file->path, path);
    return j->files = file;
}

void job_add_text(job *j, const char *path, clp_span text)
{
    clp_buf raw = {0};
    clp_buf_add(&raw, text.data, text.size);
    add_file(j, path, raw);
}

exit_status job_read_input(job *j, const char *path, clp_span *data)
{
    if (clp_equal(path, "-")) {
        *data = j->standard_input;
        return STATUS_DONE;
    }
    const source_file *file = find_file(j, path);
    clp_buf raw = {0};
    exit_status status = file ? STATUS_DONE : read_input(path, &raw);
    if (status) {
        clp_buf_free(&raw);
        return status;
    }
    clp_list_add_once(&j->dependencies, path);
    *data = clp_buf_span(&(file ? file : add_file(j, path, raw))->raw);
    return STATUS_DONE;
}

bool job_read_text(job *j, const char *path, bool is_dependency, clp_span *text)
{
    source_file *file = find_file(j, path);
    if (!file) {
        clp_buf raw = {0};
        int error = clp_os_read(path, CLP_MAX_FILE_SIZE, &raw);
        if (error && error != ENOENT && error != ENOTDIR && error != EISDIR)
            warn("cannot read %s: %s", path, strerror(error));
        if (error) {
            clp_buf_free(&raw);
            return false;
        }
        file = add_file(j, path, raw);
        while (clp_starts_with(path, "./"))
            path += 2;
        if (is_dependency)
            clp_list_add_once(&j->dependencies, path);
    }
    if (file->raw.size > MOST_SOURCE_BYTES) {
        fail(STATUS_BAD_INPUT,
             "%s has %zu MiB, and a text file may have %d MiB; large tables belong in a buffer",
             path, file->raw.size >> 20, MOST_SOURCE_BYTES >> 20);
        return false;
    }
    if (!file->has_text &&
        !(file->has_text = clp_clean_text(clp_buf_span(&file->raw), &file->text)))
        fail(STATUS_BAD_INPUT, "%s is not text: it is neither source, LLVM IR nor SPIR-V", path);
    *text = clp_buf_span(&file->text);
    return file->has_text;
}

bool job_is_source(const job *j, const char *path, clp_span data)
{
    if (j->options->language)
        return !clp_equal(j->options->language, "ir") && clp_sniff_form(data) == CLP_SOURCE;
    bool looks_like_ir = clp_span_starts(data, "; ModuleID") || clp_span_starts(data, "target ") ||
                         clp_span_starts(data, "source_filename");
    static const char *const endings[] = {".ll", ".bc", ".spv", ".spir", ".spvasm", ".clb"};
    for (size_t i = 0; i < CLP_COUNT(endings); i++)
        looks_like_ir |= strcasecmp(clp_path_ending(path), endings[i]) == 0;
    return !looks_like_ir && !clp_is_bundle(data) && clp_sniff_form(data) == CLP_SOURCE;
}

const char *job_header_folder(void)
{
    static clp_buf folder;
    if (!folder.size && clp_os_own_folder(&folder) == 0)
        clp_buf_puts(&folder, "/include");
    return clp_buf_str(&folder);
}
