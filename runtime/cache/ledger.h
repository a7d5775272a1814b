/* The size of a cache's entries, kept in a file beside them so that a save need not list them.
 *
 * Whoever changes the entries holds that file meanwhile, and then writes the new size with the
 * folder's time of change. If the folder has another time at the next save, somebody else has added
 * or removed a file, or a writer was killed, and the size must be counted again. */
#ifndef CLP_LEDGER_H
#define CLP_LEDGER_H

#include "os/os.h"

typedef struct {
    const char *folder; /* borrowed */
    clp_held_file file;
    bool is_held;
    bool is_known; /* whether `size` is right */
    uint64_t size;
} clp_ledger;

/* Holds the file, after a short wait for any other holder. A fault only leaves the size unknown. */
void clp_ledger_open(const char *folder, clp_ledger *ledger);
/* Notes that an entry's size has changed. An entry that is not there has the size 0. */
void clp_ledger_change(clp_ledger *ledger, uint64_t old_size, uint64_t new_size);
/* Writes what is known, and lets go. */
void clp_ledger_close(const clp_ledger *ledger);

#endif
