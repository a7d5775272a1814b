/* The files that a compile reads. Each is read once, so every stage sees the same bytes. */
#ifndef CC_FILES_H
#define CC_FILES_H

#include "base/index.h"
#include "options/options.h"

/* The zero value has no file. */
typedef struct {
    clp_index paths; /* a path's number is its place in `files` */
    struct source_file **files;
    size_t capacity;
    clp_list dependencies;
    clp_index listed; /* the same, to find one by */
    bool has_refused; /* a file was there, and was too large or no text */
} source_files;

/* The bytes of an input, or of standard input for "-". */
exit_status files_read_input(source_files *files, const char *path, clp_span *data);
/* Reads the file now if it is there, and says nothing. */
void files_preload(source_files *files, const char *path);
/* The clean text of a source file or header. False when it is missing or no text. */
bool files_read_text(source_files *files, const char *path, bool is_dependency, clp_span *text);
void files_depend_on(source_files *files, const char *path);
void files_add_text(source_files *files, const char *path, clp_span text);
void files_free(source_files *files);

/* Whether the input is source, and not IR or SPIR-V. */
bool files_is_source(const compile_options *o, const char *path, clp_span data);
/* The folder of Clang's OpenCL headers. */
const char *files_header_folder(void);

#endif
