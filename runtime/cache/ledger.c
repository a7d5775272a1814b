#include "cache/ledger.h"

#include <errno.h>

#define NAME ".size"
#define LONGEST_WAIT_SECONDS 2.0

/* The file's bytes, as this machine lays them out. A machine with another layout reads a wrong time
 * from them, and so counts the size again. */
typedef struct {
    uint64_t size;
    double folder_changed;
} record;

/* Waits a while for the ledger's file. A holder that takes longer may be a stopped process, so its
 * file is removed. That spares later saves the wait, and makes the next one count the size again,
 * with what is saved now without the ledger. */
static bool hold(const char *path, clp_held_file *file)
{
    double end = clp_os_seconds() + LONGEST_WAIT_SECONDS;
    int error = clp_os_hold(path, file);
    while (error == EBUSY && clp_os_seconds() < end) {
        clp_os_sleep(1e-3);
        error = clp_os_hold(path, file);
    }
    if (error == EBUSY)
        clp_os_remove(path);
    return !error;
}

void clp_ledger_open(const char *folder, clp_ledger *ledger)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/" NAME, folder);
    *ledger = (clp_ledger){.folder = folder};
    if (!path.failed)
        ledger->is_held = hold(path.data, &ledger->file);
    clp_buf_free(&path);
    record last;
    clp_file_info info;
    if (!ledger->is_held || !clp_os_read_held(ledger->file, &last, sizeof last))
        return;
    ledger->is_known = !clp_os_info(folder, &info) && info.modified == last.folder_changed;
    ledger->size = last.size;
}

void clp_ledger_change(clp_ledger *ledger, uint64_t old_size, uint64_t new_size)
{
    if (old_size > ledger->size)
        ledger->is_known = false;
    else
        ledger->size = ledger->size - old_size + new_size;
}

void clp_ledger_close(const clp_ledger *ledger)
{
    if (!ledger->is_held)
        return;
    record now = {0};
    clp_file_info info;
    if (ledger->is_known && !clp_os_info(ledger->folder, &info))
        now = (record){ledger->size, info.modified};
    clp_os_write_held(ledger->file, &now, sizeof now);
    clp_os_let_go(ledger->file);
}
