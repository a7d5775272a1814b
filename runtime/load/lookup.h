/* A program's place in the cache: look it up, and after a miss, save it now or later.
 *
 * A lookup has a key for each device of the load, and an entry holds one device's binary. It is a
 * hit only if every device has an entry and the driver builds them. No fault here fails a load: it
 * only becomes the reason for a miss, or for not saving. */
#ifndef CLP_LOOKUP_H
#define CLP_LOOKUP_H

#include "cache/store.h"
#include "load/load.h"

typedef enum {
    CLP_AFTER_BUILD,
    CLP_AFTER_LAUNCHES, /* or on request: nobody waits for the program then */
} clp_save_time;

/* A lookup owns all that it points to, so that it can outlive its load. */
struct clp_lookup {
    clp_store store;
    bool is_usable; /* it has keys, and they cover all that the build reads */
    cl_device_id *ids;
    clp_list keys, device_names; /* one for each of `ids` */
    const clp_driver *driver;
    clp_buf label, options, log, kernels; /* for the entries: see format/entry.h */
    clp_buf probe; /* unless empty, it must pass before anything is saved: see probe.h */
    cl_program_binary_type part_type; /* set for an object or a library */
    clp_form form;
    size_t image;
    double build_seconds;

    bool is_hit, is_saved;
    bool holds_launches; /* the entry was saved CLP_AFTER_LAUNCHES */
    clp_miss miss;
    clp_buf miss_detail, why_unsaved;
};

/* Makes the keys. `identity` is bytes that stand for the program. If the build may read more than
 * they cover, `unknown_inputs` says what, and otherwise it is empty. */
void clp_lookup_open(clp_lookup *lookup, const clp_load *load, clp_span identity,
                     const char *unknown_inputs);
void clp_lookup_free(clp_lookup *lookup);

/* The program from the cache, with `load` as it was after the original build, or NULL. */
cl_program clp_lookup_find(clp_lookup *lookup, clp_load *load);
/* Notes what was built after a miss. */
void clp_lookup_built(clp_lookup *lookup, const clp_load *load, const char *options,
                      double seconds);
/* After a build from source with that key: makes the lookup unusable if a header has changed, and
 * writes the probe if a header was not found. */
void clp_lookup_check_source(clp_lookup *lookup, clp_span source, const clp_list *options,
                             const clp_source_key *key);
/* False when nothing was saved. A usable lookup then has `why_unsaved`. */
bool clp_lookup_save(clp_lookup *lookup, cl_program program, clp_save_time when);
/* Appends why it missed, and why it was not saved. */
void clp_lookup_explain(const clp_lookup *lookup, clp_buf *out);
/* Writes the line that CLPIPE_LOG=1 asks for. */
void clp_lookup_log(const clp_lookup *lookup, const char *outcome, double seconds);

#endif
