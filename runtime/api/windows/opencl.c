/* The library takes its functions from the loader that the application has loaded. An import of one
 * that the loader lacks would keep the application from starting. */
#include "api/loader.h"
#include "os/windows/system.h"

#include <string.h>

static cl_icd_dispatch table;
const cl_icd_dispatch *clp_cl = &table;

static void look_up(HMODULE loader, const char *name, void *entry)
{
    FARPROC function = GetProcAddress(loader, name);
    memcpy(entry, (const void *)&function, sizeof function);
}

bool clp_loader_open(void)
{
    static clp_mutex lock;
    static HMODULE loader;
    clp_os_lock(&lock);
#define LOOK_UP(name) look_up(loader, #name, (void *)&table.name);
    if (!loader && GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"OpenCL.dll", &loader)) {
        CLP_LOADER_FUNCTIONS(LOOK_UP)
        CLP_LATER_LOADER_FUNCTIONS(LOOK_UP)
    }
    bool is_open = loader != NULL;
    clp_os_unlock(&lock);
    return is_open;
}
