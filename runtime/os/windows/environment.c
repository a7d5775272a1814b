/* Variables, clocks, and where programs and libraries are. */
#include "os/windows/system.h"

#include "base/strings.h"
#include "os/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LONGEST_PATH = 1 << 15 };

/* The variables in UTF-8. Callers keep what they are given, so when they change, the old stay too.
 */
typedef struct snapshot {
    struct snapshot *older;
    clp_buf block; /* as the system gave it */
    clp_list variables;
} snapshot;

static snapshot *take_snapshot(const wchar_t *block, size_t size, snapshot *older)
{
    snapshot *s = clp_zalloc(1, sizeof *s);
    clp_buf text = {0};
    if (!s)
        return older;
    s->older = older;
    clp_buf_add(&s->block, block, size);
    for (; *block; block += wcslen(block) + 1) {
        clp_buf_truncate(&text, 0);
        if (!clp_windows_narrow(block, wcslen(block), &text))
            clp_list_add(&s->variables, text.data);
    }
    clp_buf_free(&text);
    return s;
}

char *const *clp_os_environment(void)
{
    static char *const none[] = {NULL};
    static clp_mutex lock;
    static snapshot *newest;
    wchar_t *block = GetEnvironmentStringsW();
    size_t count = 0;
    while (block && block[count])
        count += wcslen(block + count) + 1;
    size_t size = count * sizeof *block;
    clp_os_lock(&lock);
    if (size &&
        (!newest || newest->block.size != size || memcmp(newest->block.data, block, size) != 0))
        newest = take_snapshot(block, size, newest);
    char *const *variables = newest && newest->variables.count ? newest->variables.items : none;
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
    for (char *const *each = clp_os_environment(); *each; each++)
        if (clp_os_variable_starts(*each, name) && (*each)[length] == '=')
            return (*each)[length + 1] ? *each + length + 1 : NULL;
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
    const double seconds_from_1601_to_1970 = 11644473600;
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7 -
           seconds_from_1601_to_1970;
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

/* Links are not followed. */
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
    DWORD count = file && found ? SearchPathW(NULL, file, L".exe", LONGEST_PATH, found, NULL) : 0;
    int error = count && count < LONGEST_PATH ? clp_windows_narrow(found, count, path) : ENOENT;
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
    DWORD count = name ? GetModuleFileNameW(module, name, LONGEST_PATH) : 0;
    int error = count ? clp_windows_narrow(name, count, out) : ENOENT;
    if (!error)
        clp_buf_truncate(out, clp_path_folder(clp_buf_str(out)).size);
    free(name);
    return error;
}

const char CLP_OS_FOREIGN_MACROS[] = "__APPLE__";
