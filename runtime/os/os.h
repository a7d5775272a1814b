/* The boundary to the operating system, together with child.h and signals.h. No code outside os/
 * includes a header of the system. These folders implement it:
 *
 * - posix/ keeps to POSIX.1-2008, and gets the rest from one file in system/.
 * - windows/ has only the part that the library uses.
 * - tools/ has what the command, the compiler and the layer need besides. They run only on Linux,
 *   and only a release's shared library holds a file of this folder, to find OpenCL's loader.
 *
 * Functions that return int give 0 or an errno value. */
#ifndef CLP_OS_H
#define CLP_OS_H

#include "base/buffer.h"

#include <stdint.h>

/* Files and folders. */

/* No input is read past this size, so that a wrong path such as /dev/zero fails quickly. */
#define CLP_MAX_FILE_SIZE ((size_t)1 << 30)

/* Files whose names start so are being written, or their writer was killed. */
#define CLP_TEMPORARY_PREFIX ".clpipe-"

typedef struct {
    uint64_t size;
    uint64_t device, inode; /* together they name the file, whatever path led to it */
    double modified;        /* seconds since 1970 */
    bool is_file, is_folder;
    bool is_private; /* a folder of this user, to which nobody else may write */
    bool is_public;  /* anybody may write to it */
} clp_file_info;

typedef enum {
    CLP_WRITE_OUTPUT,  /* follows links, and writes devices and pipes in place */
    CLP_WRITE_PRIVATE, /* replaces whatever has the name, with a file for this user only */
} clp_write_mode;

/* Follows links. After a failure, `info` is all zeros. */
int clp_os_info(const char *path, clp_file_info *info);
/* Appends the file to `out`. EFBIG past `limit` bytes. */
int clp_os_read(const char *path, size_t limit, clp_buf *out);
/* As clp_os_read, but refuses pipes and devices, so that it cannot block. `info` describes the very
 * file that was read. */
int clp_os_read_regular(const char *path, size_t limit, clp_buf *out, clp_file_info *info);
/* Writes a temporary file and renames it, so that readers see the old file or the whole new one,
 * and never a part. */
int clp_os_write(const char *path, clp_span data, clp_write_mode mode);
/* Gives 0 if the path exists and this user may write to it. */
int clp_os_can_write(const char *path);
int clp_os_remove(const char *path);
int clp_os_remove_tree(const char *path);
/* Appends with one write, so that lines from several processes do not mix. */
int clp_os_append(const char *path, clp_span data);
/* Makes a new private folder in TMPDIR, whose name starts with `name`, and puts its path in the
 * empty `path`. If TMPDIR is unset or names no folder, /tmp serves. */
int clp_os_temporary_folder(const char *name, clp_buf *path);
/* The same, in `parent`. */
int clp_os_unique_folder(const char *parent, const char *name, clp_buf *path);
/* Sets the time at which an existing file was modified to now. */
int clp_os_touch(const char *path);
/* Makes the folder and any parents that it lacks. It is no error if the folder exists. */
int clp_os_make_folders(const char *path, bool is_private);
/* Adds the names in the folder but for "." and "..", in no particular order. */
int clp_os_list(const char *folder, clp_list *names);
/* Appends the absolute path of an existing file. On POSIX it leads through no links. */
int clp_os_real_path(const char *path, clp_buf *out);
/* Puts in the empty `out` the folder of the executable or shared library that holds this code. */
int clp_os_own_folder(clp_buf *out);
/* The same for any address in a loaded library. */
int clp_os_library_folder(const void *address, clp_buf *out);
/* Appends the real path of a program on PATH. */
int clp_os_find_program(const char *name, clp_buf *path);
bool clp_os_is_separator(char c);
bool clp_os_is_absolute(const char *path);
/* Whether a path in a build option means to a driver what it means here. On Windows a driver may
 * read it in the system's code page, or take its backslashes for escapes. */
bool clp_os_drivers_read_paths(void);
/* Appends where this user's cache of that name belongs, or nothing if there is no such place. */
void clp_os_cache_folder(const char *name, clp_buf *path);

/* A file that stays open to be read in parts, which are then all of one file even if another takes
 * its name. The zero value is closed. */
typedef struct {
    intptr_t handle;
    uint64_t size; /* 0 for a pipe or a device, which has no parts */
    bool is_open;
} clp_open_file;
/* Close the file even after failure. */
int clp_os_open(const char *path, clp_open_file *file);
/* Sets `got` to the number of bytes read, which is below `size` only at the file's end. */
int clp_os_read_at(const clp_open_file *file, uint64_t offset, char *data, size_t size,
                   size_t *got);
/* Reads all of it, once, as clp_os_read does. */
int clp_os_read_open(const clp_open_file *file, size_t limit, clp_buf *out);
void clp_os_close(clp_open_file *file);

/* A small file that one holder at a time may read and write, among all threads and processes. The
 * system lets go for a holder that is killed. */
typedef struct {
    intptr_t handle;
} clp_held_file;
/* Becomes the holder, and makes the file if need be. It does not wait, and gives EBUSY while there
 * is another holder. */
int clp_os_hold(const char *path, clp_held_file *file);
/* These two read and write the file's first `size` bytes. False unless they moved them all. */
bool clp_os_read_held(clp_held_file file, void *data, size_t size);
bool clp_os_write_held(clp_held_file file, const void *data, size_t size);
void clp_os_let_go(clp_held_file file);

/* The streams of this process. */

typedef enum {
    CLP_STANDARD_INPUT,
    CLP_STANDARD_OUTPUT,
    CLP_STANDARD_ERROR,
    CLP_RESULT_STREAM, /* only in a program that was started with `captures_result` */
} clp_stream;
bool clp_os_is_terminal(clp_stream stream);
int clp_os_read_input(size_t limit, clp_buf *out);
/* Makes standard input give these bytes, here and in any program that this one starts. */
int clp_os_replace_input(clp_span data);
int clp_os_write_stream(clp_stream stream, clp_span data);

/* Text. */

/* Appends `text` as UTF-8. `encoding` is "UTF-16LE", "UTF-16BE", "UTF-32LE" or "UTF-32BE". If the
 * text is not valid in it, this fails and appends nothing. */
int clp_os_decode(const char *encoding, clp_span text, clp_buf *out);
bool clp_os_equal_ignoring_case(const char *a, const char *b);

/* The environment. */

/* The variable's value, or NULL when it is unset or empty. */
const char *clp_os_env(const char *name);
/* Adds each path of a variable that lists them as PATH does. */
void clp_os_env_paths(const char *name, clp_list *paths);
/* Whether `variable`, a NAME=VALUE string, starts with `prefix`. Windows ignores the case. */
bool clp_os_variable_starts(const char *variable, const char *prefix);
/* Only for a command, since it is not safe beside other threads. */
int clp_os_set_env(const char *name, const char *value);
/* NAME=VALUE strings, ending in NULL. */
char *const *clp_os_environment(void);
/* The macros, with spaces between, by which a header that kernels share with host code detects
 * another system, such as _WIN32 on Linux. No driver on this system defines them. */
extern const char CLP_OS_FOREIGN_MACROS[];

/* Time. */

/* Seconds from an arbitrary start, on a clock that is never set. */
double clp_os_seconds(void);
void clp_os_sleep(double seconds);
/* Seconds since 1970. */
double clp_os_date(void);

/* Threads, and the libraries in this process. */

/* The zero value is unlocked. It needs no freeing. */
typedef struct {
    uint64_t storage[9];
} clp_mutex;
void clp_os_lock(clp_mutex *mutex);
bool clp_os_try_lock(clp_mutex *mutex);
void clp_os_unlock(clp_mutex *mutex);

/* A buffer of the calling thread that is freed when the thread ends, or NULL. */
clp_buf *clp_os_thread_buffer(void);

/* Only for the command, the compiler and the layer. */

/* Paths of two streams, for programs and functions that take only the name of a file. */
#define CLP_STANDARD_INPUT_PATH "/proc/self/fd/0"
#define CLP_RESULT_STREAM_PATH "/proc/self/fd/3"
/* Has `handler` called when the main thread exits, while drivers still work. Only a call on the
 * main thread can arrange that. Returns whether it is arranged, by this call or an earlier one.
 * There is one handler for the process, and calls must not overlap. */
bool clp_os_before_exit(void (*handler)(void));
/* For a preloaded library: the function of this name that the library hides. That is the next in
 * the search order, or else the one in a loaded library whose file name starts with `library`. */
void *clp_os_next_symbol(const char *library, const char *name);
/* Keeps the library that has this address in memory until the process ends, whoever closes it. The
 * result identifies the library: it is the same for all of its addresses, and NULL only for
 * NULL. */
const void *clp_os_keep_library(const void *address);

#endif
