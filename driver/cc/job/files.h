/* The files that a compile reads: its inputs, and the headers that Clang asks for. Each is read
 * once and kept, so every stage sees the same bytes, even of a pipe. The list of them becomes the
 * depfile, and tells common/clashes.h what no output may replace.
 *
 * The spans that these functions give last until files_free. */
#ifndef CC_FILES_H
#define CC_FILES_H

#include "base/index.h"
#include "common/message.h"

/* The zero value has no file. */
typedef struct {
    clp_index paths; /* a path's number is its place in `files` */
    struct source_file **files;
    size_t capacity;
    clp_list dependencies; /* the paths that the output depends on, with the inputs first */
    clp_index listed;      /* the same paths, so that each is listed only once */
    bool has_refused;      /* a file was there, but was too large or was not text */
} source_files;

/* The bytes of an input, or of standard input for "-". */
exit_status files_read_input(source_files *files, const char *path, clp_span *data);
/* Reads the file now if it is there, and says nothing if it is not. */
void files_preload(source_files *files, const char *path);
/* The text of a source file or a header, as clp_clean_text gives it. Returns false in silence for a
 * missing file, since Clang tries each folder of its search path, and with a message for a file
 * that cannot be used. */
bool files_read_text(source_files *files, const char *path, bool is_dependency, clp_span *text);
void files_depend_on(source_files *files, const char *path);
/* Adds a file that is not on the disk, with a copy of `text`. */
void files_add_text(source_files *files, const char *path, clp_span text);
void files_free(source_files *files);

/* Whether the input is source, and not IR or SPIR-V. `language` is the value of -x, or NULL. */
bool files_is_source(const char *language, const char *path, clp_span data);
/* Whether both paths lead to one file. */
bool files_are_same(const char *a, const char *b);
/* The folder of the OpenCL headers that are installed with clpipe. */
const char *files_header_folder(void);
/* Whether the path is in that folder. */
bool files_is_own_header(const char *path);

#endif
