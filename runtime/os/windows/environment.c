/* The environment variables and the clocks of os/os.h, and where programs and libraries are, on
 * Windows. */
#include "os/windows/system.h"

#include "base/strings.h"
#include "os/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LONGEST_PATH = 1 << 15 }; /* in units of UTF-16 */

/* The environment at one time, in UTF-8. A new snapshot is taken whenever the environment has
 * changed. Callers may still hold strings of the older ones, so those are never freed. */
typedef struct snapshot {
    struct snapshot *older;
    clp_buf block; /* as the system gave it, by which to notice a change */
    clp_list variables;
} snapshot;

/* The system's block has NAME=VALUE strings, each with its NUL, and ends with an empty string. This
 * gives its bytes without that last string. */
static size_t block_size(const wchar_t *block)
{
    size_t count = 0;
    while (block[count])
        count += wcslen(block + count) + 1;
    return count * sizeof *block;
}

/* Gives `older` when memory runs out. */
static snapshot *take_snapshot(const wchar_t *block, size_t size, snapshot *older)
{
    snapshot *taken = clp_zalloc(1, sizeof *taken);
    if (!taken)
        return older;
    taken->older = older;
    clp_buf_add(&taken->block, block, size);
    clp_buf text = {0};
    for (const wchar_t *variable = block; *variable; variable += wcslen(variable) + 1) {
        clp_buf_truncate(&text, 0);
        if (clp_windows_narrow(variable, wcslen(variable), &text) == 0)
            clp_list_add(&taken->variables, text.data);
    }
    clp_buf_free(&text);
    return taken;
}

static bool is_snapshot_of(const snapshot *taken, const wchar_t *block, size_t size)
{
    return taken && taken->block.size == size && memcmp(taken->block.data, block, size) == 0;
}

char *const *clp_os_environment(void)
{
    static char *const none[] = {NULL};
    static clp_mutex lock;
    static snapshot *newest;
    wchar_t *block = GetEnvironmentStringsW();
    size_t size = block ? block_size(block) : 0;
    char *const *variables = none;
    clp_os_lock(&lock);
    if (size > 0 && !is_snapshot_of(newest, block, size))
        newest = take_snapshot(block, size, newest);
    if (newest && newest->variables.count > 0)
        variables = newest->variables.items;
    clp_os_unlock(&lock);
    if (block)
        FreeEnvironmentStringsW(block);
    return variables;
}

bool clp_os_variable_starts(const char *variable, const char *prefix)
{
    return _strnicmp(variable, prefix, strlen(prefix)) == 0;
}

const char *clp_os_env(const char *name)
{
    size_t length = strlen(name);
    for (char *const *each = clp_os_environment(); *each; each++) {
        const char *variable = *each;
        if (clp_os_variable_starts(variable, name) && variable[length] == '=') {
            const char *value = variable + length + 1;
            return *value ? value : NULL;
        }
    }
    return NULL;
}

void clp_os_env_paths(const char *name, clp_list *paths)
{
    const char *value = clp_os_env(name);
    clp_list_split(paths, value ? value : "", ";");
}

void clp_os_cache_folder(const char *name, clp_buf *path)
{
    const char *parent = clp_os_env("LOCALAPPDATA");
    if (parent)
        clp_buf_printf(path, "%s\\%s", parent, name);
}

double clp_os_seconds(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

double clp_windows_date(FILETIME time)
{
    const double seconds_in_tick = 1e-7;
    const double seconds_from_1601_to_1970 = 11644473600;
    uint64_t ticks_since_1601 = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (double)ticks_since_1601 * seconds_in_tick - seconds_from_1601_to_1970;
}

void clp_os_sleep(double seconds)
{
    Sleep((DWORD)(seconds * 1e3));
}

double clp_os_date(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return clp_windows_date(now);
}

/* Unlike on POSIX, links are not followed. */
int clp_os_real_path(const char *path, clp_buf *out)
{
    clp_buf wide = {0};
    const wchar_t *full = clp_windows_path(path, &wide);
    int error = clp_windows_status(full && GetFileAttributesW(full) != INVALID_FILE_ATTRIBUTES);
    if (full && !error)
        error = clp_windows_narrow(full, wcslen(full), out);
    clp_buf_free(&wide);
    return error;
}

int clp_os_find_program(const char *name, clp_buf *path)
{
    clp_buf wide = {0};
    const wchar_t *file = clp_windows_wide(CP_UTF8, clp_span_of(name), &wide);
    wchar_t *found = clp_zalloc(LONGEST_PATH, sizeof *found);
    int error = ENOENT;
    if (file && found) {
        DWORD count = SearchPathW(NULL, file, L".exe", LONGEST_PATH, found, NULL);
        if (count > 0 && count < LONGEST_PATH)
            error = clp_windows_narrow(found, count, path);
    }
    free(found);
    clp_buf_free(&wide);
    return error;
}

int clp_os_library_folder(const void *address, clp_buf *out)
{
    HMODULE module;
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            address, &module))
        return ENOENT;
    wchar_t *name = clp_zalloc(LONGEST_PATH, sizeof *name);
    if (!name)
        return ENOENT;
    DWORD count = GetModuleFileNameW(module, name, LONGEST_PATH);
    int error = ENOENT;
    if (count > 0)
        error = clp_windows_narrow(name, count, out);
    if (!error)
        clp_buf_truncate(out, clp_path_folder(clp_buf_str(out)).size);
    free(name);
    return error;
}

const char CLP_OS_FOREIGN_MACROS[] = "__APPLE__";
