/* join_copies OUTPUT WORD...: writes a tuning result that has several copies of one kernel, as
 * `clpipe tune` does not. The words are taken in order:
 *
 *   FILE      adds the first copy of that result
 *   group=N   the last copy loses its code, and launches the driver's kernel in groups of N
 *   aligned=N the last copy needs buffers at multiples of N bytes
 *   damaged   the last copy gets code that does not load */
#include "format/tuned.h"
#include "host.h"
#include "os/os.h"

#include <stdlib.h>

enum { MOST_WORDS = 8 };

/* The copy borrows from `file`. */
static void add_copy(const char *path, clp_buf *file, clp_tuned *joined)
{
    clp_tuned given;
    clp_buf error = {0};
    if (clp_os_read(path, CLP_MAX_FILE_SIZE, file) != 0)
        host_fail("cannot read %s", path);
    if (!clp_tuned_read(clp_buf_span(file), &given, &error) || !given.count)
        host_fail("%s has no copy: %s", path, clp_buf_str(&error));
    clp_copy *copy = clp_tuned_add(joined);
    if (!copy)
        host_fail("out of memory");
    joined->kernel = given.kernel;
    *copy = given.copies[0];
    given.copies[0] = (clp_copy){0}; /* its guard has a new owner */
    clp_tuned_free(&given);
}

static clp_copy *last_copy(const clp_tuned *joined)
{
    if (!joined->count)
        host_fail("a file must come first");
    return &joined->copies[joined->count - 1];
}

int main(int argc, char **argv)
{
    static clp_buf files[MOST_WORDS];
    char **words = argv + 2;
    int word_count = argc - 2;
    if (word_count < 1 || word_count > MOST_WORDS)
        host_fail("usage: join_copies OUTPUT WORD...");
    clp_tuned joined = {0};
    for (int i = 0; i < word_count; i++) {
        const char *group = clp_after(words[i], "group=");
        if (group) {
            clp_copy *copy = last_copy(&joined);
            copy->bundle = clp_span_of("");
            copy->change = (clp_launch_change){.group = {strtoul(group, NULL, 10), 1, 1}};
        } else if (clp_starts_with(words[i], "aligned=")) {
            last_copy(&joined)->guard.alignment = clp_number_after(words[i], "=");
        } else if (clp_equal(words[i], "damaged")) {
            last_copy(&joined)->bundle.size /= 2;
        } else {
            add_copy(words[i], &files[i], &joined);
        }
    }
    clp_buf bytes = {0};
    clp_tuned_write(&joined, &bytes);
    if (bytes.failed || clp_os_write(argv[1], clp_buf_span(&bytes), CLP_WRITE_PRIVATE) != 0)
        host_fail("cannot write %s", argv[1]);
    clp_buf_free(&bytes);
    clp_tuned_free(&joined);
    return 0;
}
