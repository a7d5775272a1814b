#include "cc/stages/frontend.h"

#include "cc/stages/answers.h"
#include "cc/stages/gpu_profile.h"
#include "cc/stages/held_messages.h"
#include "cc/stages/macros.h"
#include "cc/stages/observe.h"
#include "cc/stages/profile.h"
#include "frontend/clang.h"
#include "frontend/own_functions.h"
#include "optimise/fusing.h"
#include "os/os.h"
#include "os/paths.h"
#include "seam/frontend.h"
#include "seam/handles.h"
#include "source/option_table.h"
#include "targets/targets.h"

/* The paths by which Clang knows two files that are not on the disk. */
static const char PRELUDE[] = "/<clpipe profile>";
static const char STANDARD_INPUT[] = "<stdin>";

/* clang-format off */
static const char *const FIXED_ARGS[] = {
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

void frontend_prepare(const code_options *o)
{
    use_colour = o->job.colour || message_shows_colour();
}

static bool read_file(void *user, const char *path, const char **text, size_t *size)
{
    unit *u = user;
    clp_span found;
    bool is_dependency = !files_is_own_header(path);
    if (!files_read_text(&u->files, path, is_dependency, &found))
        return false;
    *text = found.data;
    *size = found.size;
    return true;
}

static void note_inclusion(void *user, const char *includer, unsigned line, const char *path)
{
    unit *u = user;
    clp_reserve(&u->inclusions, &u->inclusion_capacity, u->inclusion_count + 1,
                sizeof *u->inclusions);
    inclusion *added = &u->inclusions[u->inclusion_count];
    u->inclusion_count++;
    clp_buf_puts(&added->includer, includer);
    clp_buf_puts(&added->header, path);
    added->line = line;
}

static bool wants_kernel(void *user, const char *name)
{
    const unit *u = user;
    const clp_list *chosen = &u->options->code.source.kernels;
    return !chosen->count || clp_list_has(chosen, name);
}

/* Clang 15 to 22 know no OpenCL C 3.1. It is 3.0 with other macros, which the profile sets. */
static const char *spell_for_clang(const char *option)
{
    return clp_equal(option, "-cl-std=CL3.1") ? "-cl-std=CL3.0" : option;
}

static void add_optimisation_args(const unit *u, clp_list *args)
{
    const code_options *o = &u->options->code;
    const char *level = unit_level(o, u->request.is_fallback);
    /* At its own -O0, Clang drops C99 inline bodies and marks every function noinline and optnone,
     * which would bind the driver. No pass of Clang's runs at any level. */
    if (clp_equal(level, "0"))
        clp_list_split(args, "-O1 -U__OPTIMIZE__ -disable-lifetime-markers", " ");
    else
        clp_list_addf(args, "-O%s", level);
    /* At -O1, Clang would mark every loop as one that must stay rolled. */
    if (clp_equal(level, "1") && o->pipeline.unroll_threshold != NO_LIMIT)
        clp_list_add(args, "-funroll-loops");
    if (o->source.no_strict_aliasing || clp_equal(level, "0"))
        clp_list_add(args, "-relaxed-aliasing");
}

static void add_code_args(const unit *u, clp_list *args)
{
    const code_options *o = &u->options->code;
    add_optimisation_args(u, args);
    /* These are errors since Clang 16 and 22, but drivers, and so the kernels that were written for
     * them, take them as warnings. */
    if (!clp_list_has(&u->build, "-Werror"))
        clp_list_split(args, "-Wno-error=incompatible-pointer-types -Wno-error=int-conversion",
                       " ");
    if (!u->has_names)
        clp_list_add(args, "-discard-value-names");
    if (o->pipeline.debug && !o->pipeline.strip) {
        clp_list_split(args, "-debug-info-kind=limited -dwarf-version=4", " ");
        clp_list_addf(args, "-fdebug-prefix-map=%s=clpipe", files_header_folder());
    }
    for (size_t i = 0; i < u->build.count; i++)
        if (clp_option_find(u->build.items[i])->use == CLP_GOES_TO_CLANG)
            clp_list_add(args, spell_for_clang(u->build.items[i]));
}

/* Clang's header makes two null handles by a cast of all ones, on which Clang crashes where a
 * handle is no pointer. The type's own null stands for them there: see handle_null_is_all_ones. */
static void redefine_null_handles(clp_buf *prelude)
{
    static const char *const rows[][2] = {{"CLK_NULL_EVENT", "clk_event_t"},
                                          {"CLK_NULL_RESERVE_ID", "reserve_id_t"}};
    for (size_t i = 0; i < CLP_COUNT(rows); i++) {
        const char *macro = rows[i][0], *type = rows[i][1];
        clp_buf_printf(prelude,
                       "#ifdef %s\n#undef %s\n#define %s __builtin_astype((size_t)0, %s)\n#endif\n",
                       macro, macro, macro, type);
    }
}

/* Adds the prelude to the unit's files, and adds the arguments that the profile needs. */
static exit_status make_prelude(unit *u, const frontend_request *request, clp_span source,
                                clp_list *args)
{
    clp_buf prelude = {0};
    exit_status status = profile_apply(&u->profile, unit_standard(u), &u->files, args, &prelude);
    if (u->read_as == &SPIR_TARGET && seam_has_target_types())
        redefine_null_handles(&prelude);
    answers_write_prelude(u, request->path, source, &prelude);
    clp_buf_puts(&prelude, request->definitions);
    files_add_text(&u->files, PRELUDE, clp_buf_span(&prelude));
    clp_buf_free(&prelude);
    return status;
}

static void add_file_args(const clp_list *includes, const char *path, clp_list *args)
{
    clp_list_addf(args, "-isystem%s", files_header_folder());
    clp_list_addf(args, "-include%s", PRELUDE);
    for (size_t i = 0; i < includes->count; i++)
        clp_list_addf(args, "-include%s", includes->items[i]);
    clp_list_add(args, "-I."); /* drivers look in the current folder too */
    clp_list_add(args, "-main-file-name");
    clp_list_add(args, clp_path_base(path));
    if (*path == '-') /* which Clang would take for an option */
        clp_list_addf(args, "./%s", path);
    else
        clp_list_add(args, path);
}

static exit_status make_args(unit *u, const frontend_request *request, clp_span source,
                             clp_list *args)
{
    clp_list_add(args, "-x");
    clp_list_add(args, profile_is_cpp(unit_standard(u)) ? "clcpp" : "cl");
    for (size_t i = 0; i < CLP_COUNT(FIXED_ARGS); i++)
        clp_list_add(args, FIXED_ARGS[i]);
    u->read_as->add_clang_args(&u->code.options, args); /* which may override the fixed ones */
    if (use_colour)
        clp_list_add(args, "-fcolor-diagnostics");
    add_code_args(u, args);
    exit_status status = make_prelude(u, request, source, args);
    add_file_args(&u->options->code.source.includes, request->path, args);
    return status;
}

static void show_args(const clp_list *args)
{
    clp_buf text = {0};
    clp_join_words(args, &text);
    inform("clang -cc1 %s", clp_buf_str(&text));
    clp_buf_free(&text);
}

/* Reads the source, and makes Clang's arguments. For standard input, it changes the request's path
 * to the one that Clang will know the source by. */
static exit_status prepare(unit *u, frontend_request *request, clp_list *args)
{
    clp_span source;
    if (clp_equal(request->path, "-")) {
        exit_status status = files_read_input(&u->files, "-", &source);
        if (status)
            return status;
        files_add_text(&u->files, STANDARD_INPUT, source);
        request->path = STANDARD_INPUT;
    }
    if (!files_read_text(&u->files, request->path, true, &source))
        return STATUS_BAD_INPUT;
    exit_status status = make_args(u, request, source, args);
    if (u->options->code.job.verbose && !request->is_trial)
        show_args(args);
    return status;
}

/* What the seam needs to run Clang: the arguments, and the functions that Clang calls back. */
static seam_frontend settings_of(unit *u, const clp_list *args, bool is_trial)
{
    const code_options *o = &u->options->code;
    seam_frontend settings = {
        .args = (const char *const *)args->items,
        .arg_count = args->count,
        .prelude = PRELUDE,
        .own_headers = files_header_folder(),
        .user = u,
        .read_file = read_file,
        .is_silent = is_trial,
        .declared = own_function_claim,
        .always_track_lines = observe_has_remarks(o),
    };
    if (o->source.bracket_depth != UNSET)
        settings.bracket_depth = (unsigned)o->source.bracket_depth;
    if (!is_trial) {
        settings.met_error = message_on_error;
        settings.parsed = macros_note;
    }
    if (u->request.forms & CLP_FORM_BIT(CLP_SOURCE))
        settings.included = note_inclusion;
    /* Where other inputs follow, they might call a kernel that --kernel does not name. */
    bool is_whole_program = u->request.job->input_count == 1 && !u->options->output.object;
    if (is_whole_program)
        settings.wants_kernel = wants_kernel;
    return settings;
}

static exit_status status_after_clang(const unit *u, bool has_succeeded)
{
    /* Clang takes a header that we refused for a missing one, and may have gone on with another
     * header of that name. */
    return has_succeeded && !u->files.has_refused ? STATUS_DONE : STATUS_BAD_INPUT;
}

static exit_status mend_module(const unit *u, const char *path, LLVMModuleRef module)
{
    clp_buf problem = {0};
    exit_status status = STATUS_DONE;
    if (!named_pass_run_all(CLANG_PASSES, module, &problem))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, clp_buf_str(&problem));
    if (!status && u->read_as->has_fusing_rule)
        FOR_FUNCTIONS (function, module)
            pass_fuse_expressions(function);
    clp_buf_free(&problem);
    return status;
}

typedef enum { TELL_ALL, HOLD_ALL, TELL_NOTHING } telling;

static exit_status compile(unit *u, frontend_request request, telling how, LLVMModuleRef *module)
{
    clp_list args = {0};
    exit_status status = prepare(u, &request, &args);
    if (!status) {
        seam_frontend settings = settings_of(u, &args, request.is_trial);
        if (how == HOLD_ALL) {
            held_collect(&settings);
        } else if (how == TELL_NOTHING) {
            settings.is_silent = true;
            settings.met_error = NULL;
        }
        *module = seam_compile(&settings, u->context);
        status = status_after_clang(u, *module != NULL);
    }
    clp_list_free(&args);
    return status;
}

/* Tries again as if neither the GPU nor clpipe lacked anything. The unit keeps that profile. */
static bool compiles_with_no_lack(unit *u, frontend_request request, LLVMModuleRef *module)
{
    clp_list of_gpu = u->profile;
    u->profile = gpu_profile_with_no_lack(u);
    bool has_compiled = compile(u, request, TELL_NOTHING, module) == STATUS_DONE;
    clp_list_free(has_compiled ? &of_gpu : &u->profile);
    if (!has_compiled)
        u->profile = of_gpu;
    return has_compiled;
}

/* A sound program may not compile with a GPU's own profile: it may need doubles, which the GPU
 * lacks, or find an extension whose builtins clpipe lacks. That refuses the GPU's forms, and a
 * bundle goes on with its others. So Clang's errors are held until it is known which they are. */
static exit_status compile_for_gpu(unit *u, frontend_request request, LLVMModuleRef *module)
{
    exit_status status = compile(u, request, HOLD_ALL, module);
    bool has_errors = status && held_first_error() && !u->files.has_refused;
    if (!has_errors || !compiles_with_no_lack(u, request, module)) {
        held_pass_on();
        return status;
    }
    target_refuse(&u->code, u->code.forms, "with the extensions and macros of %s, Clang says: %s",
                  u->request.arch ? u->request.arch : "the vendor's driver", held_first_error());
    held_drop();
    return unit_report(u, TARGET_DONE);
}

exit_status frontend_compile(unit *u, frontend_request request, LLVMModuleRef *module)
{
    exit_status status;
    if (gpu_profile_vendor(u) && !request.is_trial)
        status = compile_for_gpu(u, request, module);
    else
        status = compile(u, request, TELL_ALL, module);
    if (!status)
        status = mend_module(u, request.path, *module);
    return status;
}

exit_status frontend_preprocess(unit *u, frontend_request request, clp_buf *text)
{
    clp_list args = {0};
    exit_status status = prepare(u, &request, &args);
    if (!status) {
        seam_frontend settings = settings_of(u, &args, request.is_trial);
        bool has_succeeded = seam_preprocess(&settings, ir_writer(text));
        status = status_after_clang(u, has_succeeded);
    }
    clp_list_free(&args);
    return status;
}
