/* The OpenCL layer. An application's source program is an object of the layer, and stands for
 * whichever of the driver's programs serves it. Every other program passes through untouched. */
#ifndef CLP_LAYER_H
#define CLP_LAYER_H

#include "compile/spawn.h"
#include "format/signature.h"
#include "load/policy.h"
#include "os/os.h"
#include "source/flatten.h"

/* below.c: the next layer or the loader, as entry.c finds it. */
extern cl_icd_dispatch layer_below;

/* settings.c: the CLPIPE_* variables of docs/layer.md, read once. */
typedef struct {
    const char *flags, *capture, *bundles, *record, *summary, *temporary; /* NULL when unset */
    bool serves; /* with flags or bundles, so that giving the driver the source is a fallback */
    bool strict; /* no fallback is allowed */
    bool names_programs;
    uint64_t record_limit;
    /* The tuning results in CLPIPE_BUNDLES. With no bundle beside them, `bundles` is NULL. */
    const char *tuned_folder;
    clp_list tuned;
    bool needs_copies;   /* one that does not load fails the build */
    bool are_incomplete; /* memory ran out while they were read */
} layer_settings;
const layer_settings *layer_settings_get(void);
/* Adds a line to the summary that `clpipe exec` reads: the event, and the seconds that it saved,
 * which are negative for a cost. */
void layer_count(const char *event, double seconds_saved);
/* The same with a number of launches, unless that is 0. */
void layer_count_many(const char *event, unsigned long long count);
void layer_warn(const char *format, ...) CLP_PRINTF(1);

/* shortage.c. A text or a list that could not grow lacks its end, and so does all that is made from
 * it. The layer therefore counts failed allocations, and trusts no work during which there was one.
 */
void layer_count_failed_allocations(void);
/* Of the calling thread, since that call. */
unsigned layer_failed_allocations(void);

typedef struct layer_copy layer_copy;

/* What one build left. */
typedef struct {
    cl_program built; /* from the cache or an image; NULL when `native` is what was built */
    bool has_failed;  /* before the driver was asked */
    bool is_mixed;    /* devices have different options, and `options` are the last given */
    clp_buf devices;  /* their ids */
    clp_buf options, log;
    clp_buf kernels; /* signatures, where `built` cannot give them */
    clp_lookup lookup;
    bool saves_after_launches;
    bool has_given_binary; /* the application has paid for it already */
    layer_copy *copies;    /* tuned ones of its kernels */
    clp_buf recorded_as;   /* its name in the recording, or empty */

    /* For clCompileProgram and clLinkProgram. */
    cl_program_binary_type type; /* of an object or a library; 0 for an executable */
    bool is_part;                /* one of those, and made with success */
    bool has_binary_input;       /* a program of the driver's was linked into it */
    /* Each has an item for every object in it, or is empty. */
    clp_list object_names; /* as captured */
    clp_bundle objects;    /* clpipe's own bitcode */
    clp_bundle put_off;    /* texts and options that the driver need not compile, given a bundle */
} layer_build;

typedef struct layer_program {
    const void *dispatch; /* as in every OpenCL object */
    /* Under the lock of the list. */
    struct layer_program *next;
    cl_uint references, kernel_references;
    cl_program kernel_source; /* the program that its kernels are made from */

    cl_context context;
    clp_buf devices, source;
    bool is_linked;
    clp_mutex lock;    /* for the rest */
    cl_program native; /* the driver's program from the same source, made when it is needed */
    cl_program herald; /* an empty one of the driver's, which has the release callbacks */
    layer_build build;
} layer_program;

static inline const cl_device_id *layer_ids(const clp_buf *devices)
{
    return (const cl_device_id *)(const void *)devices->data;
}

static inline cl_uint layer_id_count(const clp_buf *devices)
{
    return (cl_uint)(devices->size / sizeof(cl_device_id));
}

static inline bool layer_has_device(const clp_buf *devices, cl_device_id device)
{
    for (cl_uint i = 0; i < layer_id_count(devices); i++)
        if (layer_ids(devices)[i] == device)
            return true;
    return false;
}

/* The driver's program that stands for the last build, if there is one. */
static inline cl_program layer_active(const layer_program *p)
{
    return p->build.built || p->build.put_off.count ? p->build.built : p->native;
}

typedef void(CL_CALLBACK *layer_notify)(cl_program, void *);

/* Each file puts its entry points into the table. */
void layer_add_programs(cl_icd_dispatch *table);
void layer_add_queries(cl_icd_dispatch *table);
void layer_add_kernels(cl_icd_dispatch *table);
void layer_add_building(cl_icd_dispatch *table);
void layer_add_objects(cl_icd_dispatch *table);
void layer_add_linking(cl_icd_dispatch *table);
void layer_add_launches(cl_icd_dispatch *table);
void layer_add_release_callbacks(cl_icd_dispatch *table);
/* The last, since it passes calls on to the others. */
void layer_add_extensions(cl_icd_dispatch *table);

/* programs.c. NULL for a program of the driver's. */
layer_program *layer_find(cl_program handle);
/* The owner of a driver's kernel, or NULL. `change` is added to its kernel references. */
layer_program *layer_find_by_kernel(cl_kernel kernel, int change);
layer_program *layer_new(cl_context context, cl_int *err);
cl_program layer_native(layer_program *p, cl_int *err);
/* A new program of the driver's that has no code, in the same context. */
cl_program layer_empty_program(const layer_program *p, cl_int *err);
void layer_count_kernels(layer_program *p, cl_program source, cl_uint count);
bool layer_has_kernels(layer_program *p);
cl_uint layer_references(layer_program *p);
/* Frees the program if nothing refers to it. */
void layer_collect(layer_program *p);
/* Frees a program that the application has never seen. */
void layer_discard(layer_program *p);
/* Forgets the last build, and notes the devices and options of the next. */
cl_int layer_begin(layer_program *p, cl_uint count, const cl_device_id *devices,
                   const char *options);
/* The source, less the random symbol that PyOpenCL appends to defeat caches. */
clp_span layer_text(const layer_program *p);
/* Saves what waits for that, and forgets the build. */
void layer_reset(layer_program *p);
/* Finishes the recording, and saves every program that waits for that. */
void layer_save_all(void);
/* Whether saving may wait, because it will happen at exit at the latest. */
bool layer_saves_at_exit(void);
/* The device, or the ancestor that PoCL lists for a context of sub-devices. NULL for a stranger. */
cl_device_id layer_listed_device(const layer_program *p, cl_device_id device);

/* queries.c. Answers a query as OpenCL does. */
cl_int layer_answer(const void *data, size_t size, size_t room, void *out, size_t *written);

/* kernels.c. Appends the signatures that the driver gives, if it gives any. */
void layer_describe(cl_program program, clp_buf *kernels);

/* clCompileProgram's header programs. */
typedef struct {
    cl_uint count;
    const cl_program *programs;
    const char **names;
} layer_headers;

/* parts.c. clCompileProgram, where the headers may be the layer's programs. */
cl_int layer_compile_below(cl_program program, cl_uint count, const cl_device_id *devices,
                           const char *options, const layer_headers *headers, layer_notify notify,
                           void *user);
cl_int layer_compile_native(layer_program *p, const char *options, const layer_headers *headers);
/* The driver's program for an input of a link. What was put off is compiled now. */
cl_program layer_part(layer_program *p, cl_int *err);
/* Adds copies. */
void layer_add_unit(clp_bundle *units, clp_span data, const char *options);

/* One try at a build, a compile or a link. */
typedef struct {
    layer_program *program;
    clp_load load;              /* the application's options and devices */
    clp_list flags;             /* CLPIPE_FLAGS, as words */
    clp_buf unknown_inputs;     /* why load.source_key may not cover all that the build reads */
    clp_buf flat, why_not_flat; /* for captures: the source with its headers in place */
    bool shows_paths;           /* as in clp_flattening */
    clp_list files_read;        /* by the last compile */
    clp_buf problem;            /* why clpipe could not serve it */
    clp_buf cause;              /* the same in short, where the compiler failed */
    clp_form form;              /* to compile to */
    cl_int error;               /* what --strict makes of that */
    double start;
    unsigned failed_allocations;  /* at its start */
    const layer_headers *headers; /* for a compile, and else NULL */
    bool lacks_headers;           /* they could not be written to `scratch` */
    clp_buf scratch;              /* a folder, made when it is needed */
    clp_buf name;                 /* as captured, or empty */
} layer_job;

/* scratch.c. Writes a file in the job's folder. */
bool layer_add_file(layer_job *job, const char *name, clp_span data, clp_buf *reason);
/* Drops the folder's name, which differs each time, from the text of a key. */
void layer_hide_scratch(const layer_job *job, clp_buf *text);

/* building.c. Builds or compiles, from the cache or by the driver. */
cl_int layer_build_from_source(layer_job *job, const char *options);
cl_int layer_check_build(layer_program *p, cl_uint count, const cl_device_id *devices,
                         layer_notify notify, void *user);

/* job.c. Close the job even after failure. */
bool layer_job_open(layer_job *job, layer_program *p, const char *options,
                    const layer_headers *headers);
/* False once memory has run out during the job. Nothing that it makes may then be stored. */
bool layer_job_is_whole(const layer_job *job);
/* Gives the result of the call: `error`, unless the job is not whole, which fails the program. */
cl_int layer_job_close(layer_job *job, cl_int error);
/* Makes the job's program stand for the cache's entry, if there is one. */
bool layer_find_cached(layer_job *job, clp_span identity, const char *unknown_inputs, double start);
/* Notes that the driver made `native` after a miss. Its binary will be built with `options`. */
void layer_note_built(layer_job *job, const char *options, double start);
/* Counts a success, and saves it now, or after the launches where those add to the binary. */
void layer_finish(layer_job *job, cl_program program, const char *event, double start);
/* Makes the job's program stand for the bundle. False with `problem` set. */
bool layer_serve_bundle(layer_job *job, clp_span bundle);
/* Makes `problem` the program's failure, as --strict asks. */
cl_int layer_refuse(layer_job *job, cl_int error);
/* Says that the driver built what clpipe could not. */
void layer_note_fallback(layer_job *job);

/* compiler.c. Compiles with the job's device, options and flags, unless the cache has that, and
 * sets `output`. The compiler's log goes to the build log, or to `problem` when it fails. */
bool layer_compile_cached(layer_job *job, clp_compile_request request, clp_buf *output);
/* Serves what clpipe makes of the job's source, or of its objects. */
bool layer_serve_compiled(layer_job *job);
bool layer_serve_linked(layer_job *job);
/* Whether the cache has what clpipe makes of the objects. */
bool layer_has_linked_before(layer_job *job);

/* capture.c. The others need the name first. */
void layer_name(layer_job *job);
bool layer_capture(layer_job *job, const char *folder);
bool layer_has_captured_object(layer_job *job);
bool layer_serve_captured(layer_job *job);

/* launches/. Gives the job's build its copies. False, with `problem`, where one is needed and does
 * not load. */
bool layer_load_copies(layer_job *job);
void layer_free_copies(layer_copy *copies);
/* clGetKernelArgInfo's type, whose name differs between releases of OpenCL's headers. */
typedef cl_int (*layer_argument_query)(cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void *,
                                       size_t *);
/* Follows a new kernel's arguments, if its launches matter. `p` is NULL for a driver's program. */
void layer_watch(cl_kernel kernel, const layer_program *p, layer_argument_query ask);
void layer_watch_clone(cl_kernel original, cl_kernel clone);
/* Before the driver hears of it. */
void layer_watch_references(cl_kernel kernel, int change);
/* Brings the summary and the recording up to date. */
void layer_report_launches(void);

#endif
