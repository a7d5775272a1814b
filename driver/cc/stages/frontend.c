#include "cc/stages/frontend.h"

#include "cc/stages/answers.h"
#include "cc/stages/late.h"
#include "cc/stages/macros.h"
#include "cc/stages/observe.h"
#include "cc/stages/profile.h"
#include "cc/stages/stages.h"
#include "frontend/clang.h"
#include "frontend/own_functions.h"
#include "os/os.h"
#include "os/paths.h"
#include "seam/frontend.h"
#include "source/option_table.h"

#include <string.h>

static const char PRELUDE[] = "/<clpipe profile>";
static const char STANDARD_INPUT[] = "<stdin>";

/* clang-format off */
static const char *const FIXED_ARGS[] = {
    "-x", "cl",
    "-disable-free",             /* the process is about to end */
    "-nostdsysteminc", "-nobuiltininc", /* the host's headers are no device's */
    "-finclude-default-header",  /* types and macros */
    "-fdeclare-opencl-builtins", /* builtins on demand, not from the 18,000-line header */
    "-cl-kernel-arg-info",       /* for signatures; --strip drops the names again */
    "-ffp-contract=on",          /* OpenCL's default for FP_CONTRACT */
    "-fno-builtin",              /* a kernel's own `memcpy` or `index` is not the C library's */
    "-fno-threadsafe-statics", "-mconstructor-aliases", /* as clang passes */
    "-ferror-limit", "19",
    "-fdebug-compilation-dir=.", /* the same bytes from any folder */
};
/* clang-format on */

static bool use_colour;

void frontend_prepare(void)
{
    const char *terminal = clp_os_env("TERM");
    use_colour = clp_os_is_terminal(CLP_STANDARD_ERROR) && terminal &&
                 !clp_equal(terminal, "dumb") && !clp_os_env("NO_COLOR");
}

static bool read_file(void *user, const char *path, const char **text, size_t *size)
{
    clp_span found;
    if (!files_read_text(&((unit *)user)->files, path,
                         !clp_starts_with(path, files_header_folder()), &found))
        return false;
    *text = found.data;
    *size = found.size;
    return true;
}

static void note_inclusion(void *user, const char *includer, unsigned line, const char *path)
{
    unit *u = user;
    clp_list_addf(&u->inclusions, "%u:%s", line, includer);
    clp_list_add(&u->inclusions, path);
}

static bool wants_kernel(void *user, const char *name)
{
    const clp_list *chosen = &((const unit *)user)->options->code.source.kernels;
    return !chosen->count || clp_list_has(chosen, name);
}

/* Clang 15 to 22 know no OpenCL C 3.1. It is 3.0 with other macros, which the profile sets. */
static const char *spell_for_clang(const char *option)
{
    return clp_equal(option, "-cl-std=CL3.1") ? "-cl-std=CL3.0" : option;
}

static void add_code_args(const unit *u, clp_list *args)
{
    const compile_options *o = u->options;
    const char *level = unit_level(u->options, u->request.is_fallback);
    /* At its own -O0, Clang drops C99 inline bodies and marks every function noinline and optnone,
     * which would bind the driver. No pass of Clang's runs at any level. */
    if (clp_equal(level, "0"))
        clp_list_split(args, "-O1 -U__OPTIMIZE__ -disable-lifetime-markers", " ");
    else
        clp_list_addf(args, "-O%s", level);
    /* At -O1, Clang would mark every loop as one that must stay rolled. */
    if (clp_equal(level, "1") && o->code.pipeline.unroll_threshold != NO_LIMIT)
        clp_list_add(args, "-funroll-loops");
    if (o->code.source.no_strict_aliasing || clp_equal(level, "0"))
        clp_list_add(args, "-relaxed-aliasing");
    /* Errors since Clang 16 and 22, which drivers and the kernels written for them take as
     * warnings. */
    if (!clp_list_has(&u->build, "-Werror"))
        clp_list_split(args, "-Wno-error=incompatible-pointer-types -Wno-error=int-conversion",
                       " ");
    if (!u->has_names)
        clp_list_add(args, "-discard-value-names");
    if (o->code.pipeline.debug && !o->code.pipeline.strip) {
        clp_list_split(args, "-debug-info-kind=limited -dwarf-version=4", " ");
        clp_list_addf(args, "-fdebug-prefix-map=%s=clpipe", files_header_folder());
    }
    for (size_t i = 0; i < u->build.count; i++)
        if (clp_option_find(u->build.items[i])->use == CLP_GOES_TO_CLANG)
            clp_list_add(args, spell_for_clang(u->build.items[i]));
}

static exit_status make_args(unit *u, const char *path, clp_span source, uint64_t early,
                             clp_list *args)
{
    const char *standard = clp_list_value(&u->build, "-cl-std=");
    for (size_t i = 0; i < CLP_COUNT(FIXED_ARGS); i++)
        clp_list_add(args, clp_equal(FIXED_ARGS[i], "cl") && strchr(standard, '+') ? "clcpp"
                                                                                   : FIXED_ARGS[i]);
    u->read_as->add_clang_args(&u->code.options, args); /* which may override those */
    if (use_colour)
        clp_list_add(args, "-fcolor-diagnostics");
    add_code_args(u, args);
    clp_buf prelude = {0};
    exit_status status = profile_apply(&u->profile, standard, &u->files, args, &prelude);
    answers_write_prelude(u, path, source, &prelude);
    const clp_late_set *late = &u->options->code.source.late;
    late_write_prelude(late, early, &prelude);
    clp_list_addf(args, "-isystem%s", files_header_folder());
    clp_list_addf(args, "-include%s", PRELUDE);
    files_add_text(&u->files, PRELUDE, clp_buf_span(&prelude));
    clp_buf_free(&prelude);
    for (size_t i = 0; i < u->options->code.source.includes.count; i++)
        clp_list_addf(args, "-include%s", u->options->code.source.includes.items[i]);
    clp_list_add(args, "-I."); /* drivers look in the current folder too */
    clp_list_add(args, "-main-file-name");
    clp_list_add(args, clp_path_base(path));
    clp_list_addf(args, "%s%s", *path == '-' ? "./" : "", path);
    return status;
}

static void show_args(const clp_list *args)
{
    clp_buf text = {0};
    clp_join_words(args, &text);
    inform("clang -cc1 %s", clp_buf_str(&text));
    clp_buf_free(&text);
}

/* Preprocesses into `text` if that is not NULL, else compiles into `module`. With `early`, as for
 * late_write_prelude, it is only a trial, and prints nothing. */
static exit_status run_clang(unit *u, const char *path, const uint64_t *early, clp_buf *text,
                             LLVMModuleRef *module)
{
    const compile_options *o = u->options;
    clp_span source;
    if (clp_equal(path, "-") && !files_read_input(&u->files, path, &source))
        files_add_text(&u->files, path = STANDARD_INPUT, source);
    if (!files_read_text(&u->files, path, true, &source))
        return STATUS_BAD_INPUT;
    clp_list args = {0};
    exit_status status = make_args(u, path, source, early ? *early : 0, &args);
    if (o->code.job.verbose && !early)
        show_args(&args);
    bool is_whole_program = u->request.job->input_count == 1 && !o->output.object;
    seam_frontend frontend = {
        .args = (const char *const *)args.items,
        .arg_count = args.count,
        .prelude = PRELUDE,
        .own_headers = files_header_folder(),
        .user = u,
        .read_file = read_file,
        .bracket_depth =
            o->code.source.bracket_depth == UNSET ? 0 : (unsigned)o->code.source.bracket_depth,
        .is_silent = early,
        .met_error = early ? NULL : message_on_error,
        .included = u->request.forms & CLP_FORM_BIT(CLP_SOURCE) ? note_inclusion : NULL,
        .parsed = early ? NULL : macros_note,
        .declared = own_function_claim,
        .always_track_lines = observe_has_remarks(o),
        .wants_kernel = is_whole_program ? wants_kernel : NULL,
    };
    if (!status && (text ? !seam_preprocess(&frontend, ir_writer(text))
                         : !(*module = seam_compile(&frontend, u->context))))
        status = STATUS_BAD_INPUT;
    /* Clang takes a refused header for a missing one, and may have found another of its name. */
    if (u->files.has_refused)
        status = STATUS_BAD_INPUT;
    clp_buf problem = {0};
    if (!status && module && !named_pass_run_all(CLANG_PASSES, *module, &problem))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, clp_buf_str(&problem));
    clp_buf_free(&problem);
    clp_list_free(&args);
    return status;
}

static exit_status refuse_late(const char *path, const clp_late *late)
{
    int length = (int)late->name.size;
    return fail(
        STATUS_BAD_INPUT,
        "%s needs the value of %.*s to be compiled, as #if, an array's size or an attribute "
        "does, so it cannot be --late; give --variant=-D%.*s=VALUE for each value",
        path, length, late->name.data, length, late->name.data);
}

static bool compiles_with(unit *u, const char *path, uint64_t early)
{
    LLVMModuleRef module = NULL;
    return !run_clang(u, path, &early, NULL, &module);
}

/* Clang's errors name no macro. One is to blame if the program compiles only without it late. */
static void blame_late(unit *u, const char *path, const clp_late_set *late)
{
    if (!compiles_with(u, path, UINT64_MAX)) {
        for (size_t i = 0; i < late->count; i++)
            inform("if an error is about a use of %.*s that needs its value now, replace --late "
                   "with --variant",
                   (int)late->items[i].name.size, late->items[i].name.data);
        return;
    }
    for (size_t i = 0; i < late->count; i++)
        if (!compiles_with(u, path, ~((uint64_t)1 << i)))
            refuse_late(path, &late->items[i]);
}

exit_status frontend_compile(unit *u, const char *path, LLVMModuleRef *module)
{
    const clp_late_set *late = &u->options->code.source.late;
    exit_status status = run_clang(u, path, NULL, NULL, module);
    if (status == STATUS_BAD_INPUT && late->count)
        blame_late(u, path, late);
    const clp_late *quoted =
        status ? NULL
               : late_adopt(late, !u->code.options.is_bundled && !u->options->output.stop_after,
                            *module);
    return quoted ? refuse_late(path, quoted) : status;
}

exit_status stage_preprocess(unit *u)
{
    clp_buf text = {0};
    exit_status status = STATUS_DONE;
    for (size_t i = 0; !status && i < u->request.job->input_count; i++)
        status = run_clang(u, u->request.job->inputs[i], NULL, &text, NULL);
    clp_bundle_add(&u->result->bundle,
                   &(clp_image){.form = CLP_SOURCE, .data = clp_buf_span(&text)});
    return status;
}
