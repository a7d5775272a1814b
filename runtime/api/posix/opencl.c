/* The library links the ICD loader for the functions of OpenCL 1.2, and looks later ones up. Even a
 * weak reference to one of those would ask for its symbol version, and a program with that does not
 * start on a loader that lacks it. Apple's framework stands for the loader on macOS, and has none
 * of them. */
#include "api/loader.h"
#include "os/system/system.h"

#include <pthread.h>

#define LINK(name) .name = (name),
static cl_icd_dispatch table = {CLP_LOADER_FUNCTIONS(LINK)};
const cl_icd_dispatch *clp_cl = &table;

static void look_up_later_functions(void)
{
#define LOOK_UP(name) *(void **)&table.name = clp_system_function(#name);
    CLP_LATER_LOADER_FUNCTIONS(LOOK_UP)
}

bool clp_loader_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    return pthread_once(&once, look_up_later_functions) == 0;
}
