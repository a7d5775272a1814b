/* The folder of this very code, which every system finds as it finds that of any library. */
#include "os/os.h"

int clp_os_own_folder(clp_buf *out)
{
    static const char anchor; /* any address in this code's own file */
    return clp_os_library_folder(&anchor, out);
}
