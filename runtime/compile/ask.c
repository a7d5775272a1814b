#include "compile/ask.h"

#include "os/os.h"
#include "source/macro_names.h"

#include <string.h>

enum { ROOM_FOR_A_VALUE = 256 };

static bool is_query(const char *name)
{
    return clp_is_query_operator((clp_span){name, strcspn(name, "(")});
}

/* The kernel clpipe_N exists if the Nth name is defined, or the Nth query holds. */
static void write_marker(const char *name, size_t number, clp_buf *out)
{
    size_t length = strcspn(name, "(");
    clp_buf_printf(out, "#ifdef %.*s\n#if %s\n", (int)length, name, name[length] ? name : "1");
    clp_buf_printf(out, "__kernel void clpipe_%zu(__global char *p) {}\n#endif\n#endif\n", number);
}

/* After the markers comes the kernel clpipe_values, which copies out a text with a line for each
 * macro that is defined. The line is its expansion, in brackets since that may have commas. */
static void write_program(const clp_list *names, clp_buf *out)
{
    for (size_t i = 0; i < names->count; i++)
        write_marker(names->items[i], i, out);
    clp_buf_puts(out, "#define clpipe_quote(x) #x\n"
                      "#define clpipe_line(x) clpipe_quote((x)) \"\\n\"\n"
                      "__constant char clpipe_text[] = \"\"\n");
    for (size_t i = 0; i < names->count; i++)
        if (!is_query(names->items[i]))
            clp_buf_printf(out, "#ifdef %s\nclpipe_line(%s)\n#endif\n", names->items[i],
                           names->items[i]);
    clp_buf_puts(out, ";\n__kernel void clpipe_values(__global char *p)\n"
                      "{\n"
                      "    size_t i = get_global_id(0);\n"
                      "    p[i] = clpipe_text[i % sizeof(clpipe_text)];\n"
                      "}\n");
}

/* For C++ for OpenCL, which few drivers read, the question is about the OpenCL C that it is built
 * on.
 */
static const char *language_to_ask(const clp_list *options)
{
    const char *language = clp_list_value(options, "-cl-std=");
    if (language && strchr(language, '+'))
        return strstr(language, "2021") ? "CL3.0" : "CL2.0";
    return language;
}

/* Keeps the options that every driver takes, and that may set macros of the driver's. */
static void write_options(const clp_list *options, clp_buf *out)
{
    const char *language = language_to_ask(options);
    clp_buf_puts(out, "-w");
    if (language)
        clp_buf_printf(out, " -cl-std=%s", language);
    for (size_t i = 0; i < options->count; i++) {
        const clp_build_option *row = clp_option_find(options->items[i]);
        if (row->passed_with && !row->is_hint && !row->implied_below)
            clp_buf_printf(out, " %s", row->name);
    }
}

static cl_program build(cl_context context, const clp_device *device, const clp_list *options,
                        const clp_list *names)
{
    clp_buf source = {0}, spelled = {0};
    cl_program program = NULL;
    write_program(names, &source);
    write_options(options, &spelled);
    const char *text = source.data;
    if (!source.failed && !spelled.failed)
        program = clp_cl->clCreateProgramWithSource(context, 1, &text, &source.size, NULL);
    if (program && clp_cl->clBuildProgram(program, 1, &device->id, spelled.data, NULL, NULL)) {
        clp_cl->clReleaseProgram(program);
        program = NULL;
    }
    clp_buf_free(&source);
    clp_buf_free(&spelled);
    return program;
}

/* Fills `text`, with one work-item for each byte. */
static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_mem memory, clp_buf *text)
{
    const size_t one = 1;
    cl_int error = clp_cl->clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory);
    if (!error)
        error = clp_cl->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &text->size, &one, 0, NULL,
                                               NULL);
    if (!error)
        error = clp_cl->clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, text->size, text->data, 0,
                                            NULL, NULL);
    return error;
}

/* Leaves `text` empty after a failure. */
static void read_values(cl_context context, const clp_device *device, cl_program program,
                        size_t room, clp_buf *text)
{
    cl_command_queue queue = clp_cl->clCreateCommandQueue(context, device->id, 0, NULL);
    cl_kernel kernel = clp_cl->clCreateKernel(program, "clpipe_values", NULL);
    cl_mem memory = clp_cl->clCreateBuffer(context, CL_MEM_WRITE_ONLY, room, NULL, NULL);
    bool is_read = false;
    if (queue && kernel && memory && clp_buf_grow(text, room))
        is_read = launch(queue, kernel, memory, text) == CL_SUCCESS;
    clp_buf_truncate(text, is_read ? strlen(text->data) : 0);
    if (memory)
        clp_cl->clReleaseMemObject(memory);
    if (kernel)
        clp_cl->clReleaseKernel(kernel);
    if (queue)
        clp_cl->clReleaseCommandQueue(queue);
}

/* Reads the markers among the program's kernels. A macro that is defined goes to `defined`, since
 * its value is still to be read. Every other name has its answer now. */
static void sort_names(cl_program program, const clp_list *names, clp_list *defined,
                       clp_list *answers)
{
    clp_buf text = {0}, marker = {0};
    clp_list kernels = {0};
    clp_program_string(program, CL_PROGRAM_KERNEL_NAMES, &text);
    clp_list_split(&kernels, clp_buf_str(&text), ";");
    bool is_whole = !kernels.failed && clp_list_has(&kernels, "clpipe_values");
    for (size_t i = 0; is_whole && i < names->count; i++) {
        clp_buf_truncate(&marker, 0);
        clp_buf_printf(&marker, "clpipe_%zu", i);
        if (!clp_list_has(&kernels, clp_buf_str(&marker)))
            clp_list_addf(answers, "-%s", names->items[i]);
        else if (is_query(names->items[i]))
            clp_list_add(answers, names->items[i]);
        else
            clp_list_add(defined, names->items[i]);
    }
    answers->failed |= marker.failed || defined->failed || text.failed || kernels.failed;
    clp_list_free(&kernels);
    clp_buf_free(&text);
    clp_buf_free(&marker);
}

/* `lines` has "(VALUE)\n" for each macro in turn. Where those run out, an extension's macro is
 * known to be 1, and any other gets no answer. */
static void add_values(const clp_list *defined, const char *lines, clp_list *answers)
{
    for (size_t i = 0; i < defined->count; i++) {
        const char *name = defined->items[i], *end = strstr(lines, ")\n");
        if (end)
            clp_list_addf(answers, "%s=%.*s", name, (int)(end - lines - 1), lines + 1);
        else if (clp_is_extension_name(clp_span_of(name)))
            clp_list_addf(answers, "%s=1", name);
        lines = end ? end + 2 : "";
    }
}

static bool needs_launch(const clp_list *defined)
{
    for (size_t i = 0; i < defined->count; i++)
        if (!clp_is_extension_name(clp_span_of(defined->items[i])))
            return true;
    return false;
}

static void ask(cl_context context, const clp_device *device, const clp_list *options,
                const clp_list *names, clp_list *answers)
{
    if (!names->count)
        return;
    cl_program program = build(context, device, options, names);
    if (!program)
        return;
    clp_list defined = {0};
    clp_buf lines = {0};
    sort_names(program, names, &defined, answers);
    if (needs_launch(&defined))
        read_values(context, device, program, defined.count * ROOM_FOR_A_VALUE, &lines);
    add_values(&defined, clp_buf_str(&lines), answers);
    answers->failed |= lines.failed;
    clp_cl->clReleaseProgram(program);
    clp_list_free(&defined);
    clp_buf_free(&lines);
}

/* An application's programs share their headers, and a build takes a tenth of a second. So a
 * process asks each question once. */
static struct {
    clp_mutex lock;
    clp_index questions; /* a name, with the driver and the options that it was asked under */
    clp_list answers;    /* in the same order */
} known;

static void write_question(const char *scope, clp_span name, clp_buf *question)
{
    clp_buf_truncate(question, 0);
    clp_buf_printf(question, "%s %.*s", scope, (int)name.size, name.data);
}

static void remember(const char *scope, const char *answer)
{
    /* A failed allocation may have left a question without its answer. No more are added then. */
    if (known.questions.keys.count != known.answers.count)
        return;
    clp_buf question = {0};
    const char *name = *answer == '-' ? answer + 1 : answer;
    write_question(scope, (clp_span){name, strcspn(name, "=")}, &question);
    if (!question.failed) {
        size_t number = clp_index_add(&known.questions, question.data);
        if (number == known.answers.count)
            clp_list_add(&known.answers, answer);
    }
    clp_buf_free(&question);
}

/* Adds the answers that are known, and the other names to `unknown`. */
static void recall(const char *scope, const clp_list *names, clp_list *answers, clp_list *unknown)
{
    clp_buf question = {0};
    for (size_t i = 0; i < names->count; i++) {
        write_question(scope, clp_span_of(names->items[i]), &question);
        size_t at = clp_index_find(&known.questions, clp_buf_str(&question));
        if (!question.failed && at < known.answers.count)
            clp_list_add(answers, known.answers.items[at]);
        else
            clp_list_add(unknown, names->items[i]);
    }
    clp_buf_free(&question);
}

void clp_ask_driver(cl_context context, const clp_device *device, const clp_list *options,
                    const clp_list *names, clp_list *answers)
{
    clp_buf scope = {0};
    clp_list unknown = {0}, learned = {0};
    clp_buf_printf(&scope, "%s ", device->dialect.hex);
    write_options(options, &scope);
    clp_os_lock(&known.lock);
    if (!scope.failed)
        recall(scope.data, names, answers, &unknown);
    ask(context, device, options, &unknown, &learned);
    for (size_t i = 0; !learned.failed && i < learned.count; i++)
        remember(scope.data, learned.items[i]);
    clp_os_unlock(&known.lock);
    clp_list_extend(answers, &learned);
    clp_list_sort(answers);
    answers->failed |= scope.failed || unknown.failed || learned.failed;
    clp_list_free(&unknown);
    clp_list_free(&learned);
    clp_buf_free(&scope);
}

void clp_ask_compiler_args(cl_context context, const clp_device *device, const clp_list *options,
                           const clp_index *names, clp_list *args)
{
    clp_list answers = {0};
    clp_ask_driver(context, device, options, &names->keys, &answers);
    for (size_t i = 0; i < answers.count; i++)
        clp_list_addf(args, CLP_DRIVER_MACRO_FLAG "%s", answers.items[i]);
    if (answers.count)
        clp_list_addf(args, CLP_ASKED_FLAG "%s", device->dialect.hex);
    args->failed |= answers.failed || names->keys.failed;
    clp_list_free(&answers);
}

void clp_ask_for_source(cl_context context, const clp_device *device, const clp_list *options,
                        clp_span source, clp_list *args)
{
    clp_index names = {0};
    clp_find_tested_names(NULL, source, options, &names);
    clp_ask_compiler_args(context, device, options, &names, args);
    clp_index_free(&names);
}
