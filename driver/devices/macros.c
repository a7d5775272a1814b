#include "devices/macros.h"

#include "common/whole_files.h"
#include "compile/ask.h"
#include "forms/sniff.h"
#include "os/os.h"
#include "source/build_options.h"
#include "source/macro_names.h"

#include <string.h>

/* The macros that every saved profile has: those on which OpenCL C lets devices differ, those of
 * extensions that drivers define and do not list, and those that Clang defines for SPIR. */
static const char SAVED_NAMES[] =
    "__OPENCL_VERSION__ __IMAGE_SUPPORT__ __ENDIAN_LITTLE__ __EMBEDDED_PROFILE__ CL_VERSION_3_1 "
    "cl_khr_int64 cles_khr_int64 cl_khr_depth_images "
    "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE FP_FAST_FMA FP_FAST_FMAF FP_FAST_FMA_HALF "
    "__SPIR __SPIR__ __SPIR32 __SPIR32__ __SPIR64 __SPIR64__";

/* Reads standard input, and puts it back for the compiler, which reads it afterwards. */
static exit_status peek_at_standard_input(clp_buf *text)
{
    exit_status status = read_input("-", text);
    if (status)
        return status;
    int error = clp_os_replace_input(clp_buf_span(text));
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot keep standard input: %s", strerror(error));
    return STATUS_DONE;
}

/* Adds the macros that an input may test. A named pipe is not read, since the compiler could not
 * read it again. A file that cannot be read is left for the compiler to complain of. */
static exit_status add_names_in(const char *path, const clp_list *build, clp_index *names)
{
    clp_buf text = {0};
    exit_status status = STATUS_DONE;
    bool is_file = !clp_equal(path, "-");
    if (is_file)
        clp_os_read_regular(path, CLP_MAX_FILE_SIZE, &text, &(clp_file_info){0});
    else
        status = peek_at_standard_input(&text);
    if (text.size && clp_sniff_form(clp_buf_span(&text)) == CLP_SOURCE)
        clp_find_tested_names(is_file ? path : NULL, clp_buf_span(&text), build, names);
    clp_buf_free(&text);
    return status;
}

exit_status driver_macros_find(const code_options *o, const clp_list *inputs, const clp_list *build,
                               clp_index *names)
{
    clp_buf forced = {0};
    exit_status status = STATUS_DONE;
    options_write_includes(o, &forced);
    if (forced.size)
        clp_find_tested_names(NULL, clp_buf_span(&forced), build, names);
    for (size_t i = 0; !status && i < inputs->count; i++)
        status = add_names_in(inputs->items[i], build, names);
    clp_buf_free(&forced);
    return status;
}

exit_status driver_macros_add_args(const code_options *o, const device_session *session,
                                   const clp_list *inputs, const clp_list *build, clp_list *args)
{
    if (o->target.profile)
        return STATUS_DONE;
    clp_list all = {0};
    clp_index names = {0};
    if (build)
        clp_list_extend(&all, build);
    clp_list_extend(&all, &o->source.build);
    exit_status status = driver_macros_find(o, inputs, &all, &names);
    if (!status)
        clp_ask_compiler_args(session->context, session->device, &all, &names, args);
    clp_list_free(&all);
    clp_index_free(&names);
    return status;
}

/* The device's extensions, SAVED_NAMES, and the macros by which programs tell vendors apart. */
static clp_list names_to_save(const clp_device *device)
{
    clp_list words = {0}, names = {0};
    clp_buf profile = {0};
    clp_device_profile(device, &profile);
    clp_list_split(&words, clp_buf_str(&profile), " ");
    for (size_t i = 0; i < words.count; i++)
        if (clp_is_extension_name(clp_span_of(words.items[i])))
            clp_list_add_once(&names, words.items[i]);
    clp_list_split(&names, SAVED_NAMES, " ");
    for (size_t i = 0; i < CLP_DRIVER_COUNT; i++)
        if (CLP_DRIVERS[i].mark) {
            clp_list_add(&names, CLP_DRIVERS[i].mark);
            clp_list_split(&names, CLP_DRIVERS[i].gpu_macros, " ");
        }
    clp_list_free(&words);
    clp_buf_free(&profile);
    return names;
}

/* The driver's answers under -cl-std=`language`, as an array. */
static json_t *answers_in(const char *language, cl_context context, const clp_device *device,
                          const clp_list *names)
{
    clp_list option = {0}, answers = {0};
    json_t *array = json_array();
    clp_list_addf(&option, "-cl-std=%s", language);
    clp_ask_driver(context, device, &option, names, &answers);
    for (size_t i = 0; i < answers.count; i++)
        json_array_append_new(array, json_text(answers.items[i]));
    clp_list_free(&option);
    clp_list_free(&answers);
    return array;
}

void driver_macros_save(const clp_device *device, json_t *saved)
{
    static const struct {
        const char *name;
        unsigned version;
    } languages[] = {{"CL1.2", 120}, {"CL2.0", 200}, {"CL3.0", 300}, {"CL3.1", 310}};
    json_t *macros = json_object();
    clp_list names = names_to_save(device);
    cl_context context = clp_cl->clCreateContext(NULL, 1, &device->id, NULL, NULL, NULL);
    for (size_t i = 0; context && i < CLP_COUNT(languages); i++)
        if (languages[i].version <= device->opencl)
            json_object_set_new(macros, languages[i].name,
                                answers_in(languages[i].name, context, device, &names));
    json_object_set_new(saved, "macros", macros);
    json_object_set_new(saved, "dialect", json_text(device->dialect.hex));
    if (context)
        clp_cl->clReleaseContext(context);
    clp_list_free(&names);
}

void driver_macros_add_saved(const json_t *saved, clp_list *args)
{
    const char *language;
    json_t *answers;
    json_object_foreach (json_object_get(saved, "macros"), language, answers)
        for (size_t i = 0; i < json_array_size(answers); i++) {
            const char *answer = json_string_value(json_array_get(answers, i));
            if (answer)
                clp_list_addf(args, CLP_DRIVER_MACRO_FLAG "%s:%s", language, answer);
        }
    const char *dialect = json_member(saved, "dialect");
    if (*dialect)
        clp_list_addf(args, CLP_ASKED_FLAG "%s", dialect);
}
