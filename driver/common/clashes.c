#include "common/clashes.h"

#include "base/index.h"
#include "base/strings.h"
#include "os/os.h"
#include "os/paths.h"

#include <inttypes.h>

typedef struct {
    const char *read_as, *written_as; /* paths in `known.reads` and `known.writes`, or NULL */
    bool is_in_place;                 /* the file may be both read and written */
} file_use;

static struct {
    clp_index identities; /* a file's place here is its place in `uses` */
    file_use *uses;
    size_t capacity;
    clp_list reads, writes;
    clp_buf clash; /* the message for the first clash */
} known;

/* A file that is not there yet is known by its folder and its name, or by its whole path if the
 * folder is missing too. */
static void identify_missing(const char *path, clp_buf *identity)
{
    clp_span folder = clp_path_folder(path);
    clp_buf folder_path = {0};
    clp_file_info info = {0};
    clp_buf_add(&folder_path, folder.data, folder.size);
    bool has_folder = clp_os_info(clp_buf_str(&folder_path), &info) == 0;
    const char *name = has_folder ? clp_path_base(path) : path;
    clp_buf_printf(identity, "%" PRIu64 " %" PRIu64 " %s", info.device, info.inode, name);
    clp_buf_free(&folder_path);
}

/* What is known of the file so far, or NULL for a stream, a device or a folder. */
static file_use *use_of(const char *path)
{
    clp_file_info info;
    bool exists = clp_os_info(path, &info) == 0;
    if (clp_equal(path, "-") || (exists && !info.is_file))
        return NULL;
    clp_buf identity = {0};
    if (exists)
        clp_buf_printf(&identity, "%" PRIu64 " %" PRIu64 " ", info.device, info.inode);
    else
        identify_missing(path, &identity);
    size_t place = clp_index_add(&known.identities, identity.data);
    clp_buf_free(&identity);
    clp_reserve(&known.uses, &known.capacity, place + 1, sizeof *known.uses);
    return &known.uses[place];
}

/* Adds the path to the list, and returns the list's copy. */
static const char *keep(clp_list *list, const char *path)
{
    clp_list_add(list, path);
    return list->items[list->count - 1];
}

static void check(const file_use *use)
{
    if (use->read_as && use->written_as && !use->is_in_place && !known.clash.size)
        clp_buf_printf(&known.clash, "writing %s would replace the input %s; name another output",
                       use->written_as, use->read_as);
}

void clashes_note_read(const char *path)
{
    clp_file_info info;
    if (clp_os_info(path, &info) != 0)
        return;
    file_use *use = use_of(path);
    if (!use || use->read_as)
        return;
    use->read_as = keep(&known.reads, path);
    check(use);
}

void clashes_plan(const char *path)
{
    file_use *use = use_of(path);
    if (!use)
        return;
    if (use->written_as && !known.clash.size)
        clp_buf_printf(&known.clash, "two outputs would both be written to %s", path);
    use->written_as = keep(&known.writes, path);
    check(use);
}

void clashes_plan_beside(const char *path, bool (*is_ours)(clp_span content))
{
    clashes_plan(path);
    if (known.clash.size)
        return;
    clp_buf content = {0};
    int error = clp_os_read_regular(path, CLP_MAX_FILE_SIZE, &content, &(clp_file_info){0});
    if (!error && content.size && !is_ours(clp_buf_span(&content)))
        clp_buf_printf(&known.clash,
                       "%s would be replaced, and clpipe did not write it; move it, or name "
                       "another output",
                       path);
    clp_buf_free(&content);
}

void clashes_allow_in_place(const char *path)
{
    file_use *use = use_of(path);
    if (use)
        use->is_in_place = true;
}

const char *clashes_first(void)
{
    return known.clash.data;
}

void clashes_add_args(clp_list *args)
{
    for (size_t i = 0; i < known.reads.count; i++)
        clp_list_addf(args, "--was-read=%s", known.reads.items[i]);
    for (size_t i = 0; i < known.writes.count; i++)
        clp_list_addf(args, "--will-write=%s", known.writes.items[i]);
}
