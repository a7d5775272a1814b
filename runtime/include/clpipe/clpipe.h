/* libclpipe: a built cl_program from one call.
 *
 * Every function may be called from any thread. None exits, and none prints unless CLPIPE_LOG=1.
 * Paths and options are UTF-8 on Windows too.
 * Define CL_TARGET_OPENCL_VERSION first, as for any OpenCL header. */
#ifndef CLPIPE_CLPIPE_H
#define CLPIPE_CLPIPE_H

/* macOS has OpenCL's headers under another name. Where both kinds are there, include the one that
 * you use before this. */
#ifndef CL_SUCCESS
#ifndef __APPLE__
#include <CL/cl.h>
#elif __has_include(<CL/cl.h>)
#include <CL/cl.h>
#else
#include <OpenCL/opencl.h>
#endif
#endif
#include <stddef.h>

#if defined(_WIN32) && defined(CLPIPE_BUILDING_DLL)
#define CLPIPE_API __declspec(dllexport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define CLPIPE_API __attribute__((visibility("default")))
#else
#define CLPIPE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Builds source, SPIR, SPIR-V, PTX, a cubin, a device binary or a bundle for one device.
 * For a device that takes no SPIR-V, the installed compiler converts bare SPIR-V.
 *
 * `options` are clBuildProgram's, or NULL. The caller releases the program. On failure the result
 * is NULL, `*err` (unless `err` is NULL) has an OpenCL error, and clpipe_last_error says why. */
CLPIPE_API cl_program clpipe_load_file(cl_context context, cl_device_id device, const char *path,
                                       const char *options, cl_int *err);
/* The same from memory, which is not needed after the call. */
CLPIPE_API cl_program clpipe_load_memory(cl_context context, cl_device_id device, const void *data,
                                         size_t size, const char *options, cl_int *err);

/* Optional, after the first launches: caches the program's binary again, with what the driver
 * compiled at launch. It saves even where that is slow. `program` is one that this library gave and
 * that was not built again since. It succeeds when there is nothing to do, as with the cache
 * off. */
CLPIPE_API cl_int clpipe_cache_save(cl_program program);

/* After a failure: what this thread's last call tried, why each failed, and the build log. Empty
 * after a success. Never NULL, and valid until this thread's next call of the library. */
CLPIPE_API const char *clpipe_last_error(void);

typedef struct clpipe_spec_constant {
    cl_uint id;
    size_t size;
    const void *value;
} clpipe_spec_constant;

typedef enum clpipe_cache_mode {
    CLPIPE_CACHE_DEFAULT, /* saves where that pays for the driver */
    CLPIPE_CACHE_OFF,
    CLPIPE_CACHE_ALWAYS /* saves whatever it costs */
} clpipe_cache_mode;

/* Start from CLPIPE_OPTIONS_INIT. Zero is the default of every field; later releases add fields
 * at the end only. */
typedef struct clpipe_options {
    size_t struct_size;
    /* The program: a file, or else `data` and `size`. */
    const char *path;
    const void *data;
    size_t size;
    const char *build_options;
    /* The default is every device of the context. */
    const cl_device_id *devices;
    size_t device_count;
    /* With any of these, only SPIR-V can serve: bare, or in a bundle if the device takes it. */
    const clpipe_spec_constant *spec_constants;
    size_t spec_constant_count;
    /* Called during the load, on the calling thread, with a line on each step. */
    void (*log)(void *user, const char *line);
    void *log_user;

    /* Overrides CLPIPE_CACHE_DIR. */
    const char *cache_folder;
    /* A clpipe_cache_mode. CLPIPE_CACHE=0 overrides it. */
    size_t cache;
} clpipe_options;

#define CLPIPE_OPTIONS_INIT                                                                        \
    {                                                                                              \
        sizeof(clpipe_options), NULL, NULL, 0, NULL, NULL, 0, NULL, 0, NULL, NULL, NULL, 0         \
    }

/* Made by the library; later releases add fields at the end only. No string is NULL. */
typedef struct clpipe_report {
    /* "native", "cubin", "hsaco", "intel", "ptx", "spirv", "spir", "opencl-c" or "source" */
    const char *form;
    size_t image;          /* its index in the bundle, or 0 */
    const char *build_log; /* the driver's, for the first device */
    const char *steps;     /* the lines that the log callback gets */
    double seconds;
    int cache_hit; /* the fields above are then those of the original build */
    int cache_saved;
    const char *cache_note; /* why it missed or was not saved */
} clpipe_report;

/* The full form of the two calls above. Unless `report` is NULL, a success sets `*report` to a
 * report for clpipe_report_free, and a failure sets it to NULL. */
CLPIPE_API cl_program clpipe_load(cl_context context, const clpipe_options *options,
                                  clpipe_report **report, cl_int *err);
CLPIPE_API void clpipe_report_free(clpipe_report *report);

/* Made by the library; later releases add fields at the end only. */
typedef struct clpipe_output {
    const void *data; /* NULL after a failure. A NUL follows it, which `size` does not count */
    size_t size;
    const char *log; /* the compiler's warnings and errors; never NULL */
} clpipe_output;

/* Compiles source text with the installed compiler, in a process of its own. `flags` are those of
 * the clpipe command and end in NULL; with none, `flags` may be NULL. The output is a bundle,
 * unless they ask for a form.
 *
 * `*output` is set on failure too, for its log, and is for clpipe_output_free. The errors are
 * CL_BUILD_PROGRAM_FAILURE for the source, CL_INVALID_BUILD_OPTIONS for the flags,
 * CL_COMPILER_NOT_AVAILABLE where there is no compiler, CL_OUT_OF_RESOURCES when it crashes,
 * CL_INVALID_VALUE and CL_OUT_OF_HOST_MEMORY. */
CLPIPE_API cl_int clpipe_compile(const char *source, const char *const *flags,
                                 clpipe_output **output);
/* The same for a file of any kind that the command takes. Its headers are looked for beside it. */
CLPIPE_API cl_int clpipe_compile_file(const char *path, const char *const *flags,
                                      clpipe_output **output);
CLPIPE_API void clpipe_output_free(clpipe_output *output);

#ifdef __cplusplus
}
#endif

#endif
