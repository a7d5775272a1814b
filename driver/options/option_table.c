#include "options/option_table.h"

#include "options/options.h"
#include "source/option_table.h"

/* clang-format off */
/* OFFSET does not compile unless the field has the type that the row's kind stores. */
#define OFFSET(kind, field) _Generic(((TYPE *)NULL)->field, kind##_FIELD: offsetof(TYPE, field))
typedef bool FLAG_FIELD;
typedef const char *CHOICE_FIELD, *TEXT_FIELD;
typedef clp_list LIST_FIELD, COMMAS_FIELD, BUILD_FIELD;
typedef uint64_t COUNT_FIELD, SIZE_FIELD;

/* Each row is of the GROUP that is defined above it, and `field` is a member of that group's TYPE. */
#define OPTION(name, value, kind, field, help) \
    {name, value, OPTION_##kind, GROUP, OFFSET(kind, field), help, false}
#define OPTION_OR_EMPTY(name, value, kind, field, help) \
    {name, value, OPTION_##kind, GROUP, OFFSET(kind, field), help, true}
#define FORWARDED(name, value, help) {name, value, OPTION_FORWARDED, GROUP, 0, help, false}
static const option_spec OPTIONS[] = {
#define GROUP GROUP_OUTPUT
#define TYPE compile_options
    OPTION("-o", "FILE", TEXT, output.path,
           "Write FILE, or standard output for -. The ending picks the form: .spv, .spvasm, .bc or "
           ".spir (SPIR), .ll (SPIR as text), .cl (optimised OpenCL C), .ptx, .cubin, .hsaco, "
           ".bin (with --arch=intel-NAME), .clb (bundle), .c or .h (embedded bundle)"),
    OPTION("--emit=", "LIST", COMMAS, output.emit,
           "Forms to write: spirv, spir, llvm, opencl-c, ptx, cubin, hsaco, intel, native, source. "
           "Several make a bundle, whose default is spirv,spir,source, or with --strip "
           "spirv,spir,opencl-c"),
    OPTION("-S", NULL, FLAG, output.text, "Write SPIR-V or SPIR as text"),
    OPTION("-c", NULL, FLAG, output.object, "Leave imports open and keep every function, for a later link"),
    OPTION("-E", NULL, FLAG, output.preprocess, "Only preprocess"),
    OPTION("-fsyntax-only", NULL, FLAG, output.syntax_only, "Only check each input, and write nothing"),
    OPTION("--stop-after=", "STAGE", TEXT, output.stop_after,
           "Print the LLVM IR after read, link, specialise, builtins, optimise, legalise or strip, and stop"),
    OPTION("-x", "KIND", TEXT, language,
           "Read the inputs as cl, clcpp, or ir (also spir). The default goes by their content and ending"),
    OPTION("--out-dir=", "DIR", TEXT, output.folder, "Compile each input as a program of its own, into DIR"),
    OPTION("-j", "N", COUNT, processes, "Compile N inputs, variants or targets at once. The default is one a core"),
    OPTION_OR_EMPTY("--variant=", "OPTIONS", LIST, variants.texts,
           "Add a build with these options to the bundle: macros and other build options, --arch, "
           "--emit, --profile, -cl-ext or pipeline flags. What it leaves out comes from the command. "
           "May be repeated"),
    OPTION("--vary=", "NAME=V1,V2", LIST, variants.vary,
           "Build a variant for each value of a macro. Several make every combination"),
    OPTION("--symbol=", "NAME", TEXT, output.symbol,
           "Name an embedded bundle's array. The default comes from the output's name"),
    OPTION("--json", NULL, FLAG, output.json, "Print --stats as JSON, a line for each program"),
    OPTION("-MD", NULL, FLAG, depfile.is_wanted, "Write a depfile beside the output"),
    OPTION("-MMD", NULL, FLAG, depfile.is_wanted, NULL),
    OPTION("-MF", "FILE", TEXT, depfile.path, "Write the depfile to FILE"),
    OPTION("-MT", "TARGET", LIST, depfile.targets, "Name the depfile's target"),
    OPTION("-MP", NULL, FLAG, depfile.has_phony_rules, "Add an empty rule for each header"),
    OPTION("--absolute-deps", NULL, FLAG, depfile.has_absolute_paths, "Write full paths in the depfile"),
    /* As clLinkProgram and clBuildProgram spell them. Every object takes a link's options. */
    OPTION("-create-library", NULL, FLAG, output.object, NULL),
    FORWARDED("-enable-link-options", NULL, NULL),
    FORWARDED("-spir-std=", "VERSION", NULL),
    /* For clpipe's own calls of clpipe-cc. */
    OPTION("--bundle", NULL, FLAG, internal.bundle, NULL),
    OPTION("--bundle-by-default", NULL, FLAG, internal.bundle_by_default, NULL),
    OPTION("--depfile-output=", "FILE", TEXT, internal.depfile_output, NULL),
    OPTION("--was-read=", "FILE", LIST, internal.was_read, NULL),
    OPTION("--will-write=", "FILE", LIST, internal.will_write, NULL),
    OPTION_OR_EMPTY("--device-args=", "WORDS", LIST, internal.device_args, NULL),
    OPTION("--device-of-variant=", "NUMBER", LIST, internal.device_of_variant, NULL),
    OPTION("--native-from=", "FORM", TEXT, internal.native_from, NULL),
    OPTION("--describe", NULL, FLAG, internal.describe, NULL),
    OPTION("--raw-object", NULL, FLAG, internal.raw_object, NULL),
    OPTION("--effects", NULL, FLAG, internal.effects, NULL),
    OPTION("--copy=", "FLOATS", TEXT, internal.copy, NULL), /* a tuned copy: loose, exact or fused */
    OPTION("--of-application", NULL, FLAG, internal.of_application, NULL),
    OPTION("--library-for=", "TARGET", TEXT, internal.library_for, NULL),
    OPTION("--list-passes", NULL, FLAG, internal.list_passes, NULL),
    OPTION("--list-targets", NULL, FLAG, internal.list_targets, NULL),

#undef GROUP
#define GROUP GROUP_SOURCE
#undef TYPE
#define TYPE code_options
    OPTION("", NULL, BUILD, source.build, NULL), /* stands for the rows of source/option_table.c */
    OPTION("-include", "FILE", LIST, source.includes, "Include FILE first"),
    OPTION("-fno-strict-aliasing", NULL, FLAG, source.no_strict_aliasing,
           "Let pointers of different types alias"),
    OPTION("-fbracket-depth=", "N", COUNT, source.bracket_depth, "Let brackets nest N deep"),
    OPTION("--late=", "NAME:TYPE[=DEFAULT]", LIST, source.late_declarations,
           "A macro whose value a bundle gets at load, by -DNAME=VALUE; may be repeated"),
    OPTION("--kernel=", "NAME", COMMAS, source.kernels, "Keep only these kernels; may be repeated"),

#undef GROUP
#define GROUP GROUP_PIPELINE
    OPTION("-O0", NULL, CHOICE, pipeline.level, "Do not optimise"),
    OPTION("-O1", NULL, CHOICE, pipeline.level, "Optimise quickly"),
    OPTION("-O2", NULL, CHOICE, pipeline.level, "Optimise; the default"),
    OPTION("-O3", NULL, CHOICE, pipeline.level, "Optimise, with more inlining and unrolling"),
    OPTION("-Os", NULL, CHOICE, pipeline.level, "Optimise for size"),
    OPTION("-Oz", NULL, CHOICE, pipeline.level, "Optimise for size above all"),
    OPTION_OR_EMPTY("--passes=", "PIPELINE", TEXT, pipeline.passes,
           "Run these passes, in opt's syntax. Limits and legalisation still apply"),
    OPTION("--disable-pass=", "NAME", COMMAS, pipeline.disabled, "Skip a pass wherever it stands"),
    OPTION("--load-pass-plugin=", "LIB", LIST, pipeline.plugins, "Load an LLVM pass plugin"),
    OPTION("-mllvm", "OPTION", LIST, pipeline.llvm, "Set one of LLVM's own options"),
    OPTION("--unroll-threshold=", "N", COUNT, pipeline.unroll_threshold,
           "Unroll loops until a nest has about N instructions, and never further, pragmas included. The levels' own thresholds are 150 at -O2, 300 at -O3, and 0 elsewhere. Loops left rolled are marked so that the driver leaves them too. LLVM's own -mllvm -unroll-threshold is only a hint, which pragmas bypass"),
    OPTION("--pragma-unroll-threshold=", "N", COUNT, pipeline.pragma_unroll_threshold,
           "A separate limit for loops with a pragma"),
    OPTION("--unroll-max-count=", "N", COUNT, pipeline.unroll_max_count,
           "Make at most N copies of any body in a nest"),
    OPTION("-fno-unroll-loops", NULL, FLAG, pipeline.no_unrolling, "Unroll nothing, here or in the driver"),
    OPTION("--inline-threshold=", "N", COUNT, pipeline.inline_threshold,
           "The inliner's cost limit. No function of more than N instructions is inlined, here or "
           "in the driver"),
    OPTION("--assume=", "[KERNEL:]FACT", LIST, pipeline.facts,
           "Promise this of every launch, which nothing checks: noalias, aligned=N, ARGUMENT=VALUE, "
           "local=X,Y,Z, global=X,Y,Z or global-offset=X,Y,Z. May be repeated"),
    OPTION("--coarsen=", "[KERNEL:]X[,Y,Z]", LIST, pipeline.coarsening,
           "Let each work-item do the work of X by Y by Z. The launch's global size must be divided "
           "by that, which run and exec do themselves. May be repeated"),
    OPTION("--opt-bisect-limit=", "N", COUNT, pipeline.bisect_limit, "Stop after N passes, and list them"),
    OPTION("--strip", NULL, FLAG, pipeline.strip,
           "Drop debug data, local names and paths, and a bundle's source unless --emit names it"),
    OPTION("-g", NULL, FLAG, pipeline.debug, "Keep debug data"),

#undef GROUP
#define GROUP GROUP_TARGET
    OPTION("-cl-ext=", "+X,-Y", COMMAS, target.extensions, "Add or remove extensions and features"),
    OPTION("-m32", NULL, CHOICE, target.address_bits, "Use 32-bit addresses"),
    OPTION("-m64", NULL, CHOICE, target.address_bits, "Use 64-bit addresses; the default"),
    OPTION("--spirv-version=", "1.N", TEXT, target.spirv_version,
           "Write this version, 1.0 to 1.4. The default is the lowest that serves"),
    FORWARDED("--spirv-ext=", "NAME", "Allow a SPIR-V extension"),
    OPTION("--arch=", "LIST", COMMAS, target.arches,
           "GPUs of any vendors, such as sm_80,gfx1030,intel-tgllp; 'clpipe targets' lists them. Each "
           "gets its own code, but one PTX is for the oldest of NVIDIA's"),
    FORWARDED("--ptxas=", "PATH", "NVIDIA's assembler. The default is ptxas on PATH"),
    FORWARDED("--cuda-path=", "DIR",
              "The CUDA toolkit, for its maths and its ptxas. The default is that of ptxas"),
    FORWARDED("--rocm-path=", "DIR",
              "ROCm, for its device libraries. The default is a release's own, else Debian's package, then /opt/rocm"),
    FORWARDED("-mwavefrontsize64", NULL, "Use waves of 64 on AMD's GPUs that prefer 32"),
    FORWARDED("--ocloc=", "PATH", "Intel's GPU compiler. The default is ocloc on PATH"),
    FORWARDED("--device-arch=", "NAME", NULL),
    OPTION("--profile-words=", "WORDS", TEXT, target.profile_words, NULL),
    OPTION("--driver-macro=", "ANSWER", LIST, target.driver_macros, NULL),
    OPTION("--asked=", "DIGEST", TEXT, target.asked, NULL),
    OPTION_OR_EMPTY("--meant-for=", "NAME", LIST, target.meant_for, NULL),

#undef GROUP
#define GROUP GROUP_DEVICE
    OPTION("--device=", "INDEX|TEXT", TEXT, target.device,
           "Use this local device: its number in 'clpipe devices', or a part of its or its "
           "platform's name"),
    OPTION("--profile=", "portable|FILE", TEXT, target.profile,
           "What the code may assume. FILE is 'clpipe devices --json' from the target machine, and "
           "--device then picks from it. In a compile, each of several gets its own images"),

#undef GROUP
#define GROUP GROUP_FORM
    OPTION("--emit=", "FORM", TEXT, target.form,
           "Give the driver this form: spirv, spir, opencl-c, ptx or hsaco. The default is the best "
           "that the device loads and that can hold the program"),

#undef GROUP
#define GROUP GROUP_JOB
    OPTION("--strict", NULL, FLAG, job.strict,
           "Never fall back to a milder pipeline or to the driver's compiler"),
    OPTION("--time-limit=", "SECONDS", COUNT, job.time_limit, "For each compile. The default is 600; 0 is none"),
    OPTION("--memory-limit=", "SIZE", SIZE, job.memory_limit, "For each compile. The default is 8G; 0 is none"),
    OPTION("--print-pipeline", NULL, FLAG, job.print_pipeline, "Print the passes that would run, and stop"),
    OPTION("--save-temps", NULL, FLAG, job.save_temps, "Keep the IR after each stage, beside the output"),
    OPTION("--time-report", NULL, FLAG, job.time_report, "Print the time that each stage took"),
    OPTION("-Rpass=", "PATTERN", TEXT, job.remarks_passed, "Say what the passes with matching names did, by source line"),
    OPTION("-Rpass-missed=", "PATTERN", TEXT, job.remarks_missed, "Say what they left undone, and why"),
    OPTION("--stats", NULL, FLAG, job.stats, "Count what each kernel holds, and its registers on a GPU"),
    OPTION("--print-changed", NULL, FLAG, job.print_changed, "Print what each pass changes"),
    OPTION("-fcolor-diagnostics", NULL, FLAG, job.colour, NULL), /* for a log that is shown later */
    OPTION("-v", NULL, FLAG, job.verbose, "Print Clang's arguments and each stage"),

#undef GROUP
#define GROUP GROUP_LAUNCH
#undef TYPE
#define TYPE launch_options
    OPTION("--global=", "N[,N,N]", TEXT, global, "Work-items in each dimension. Sizes may use macros, as in 1024/TILE"),
    OPTION("--local=", "N[,N,N]", TEXT, local, "Work-group size. The default is the driver's choice"),
    OPTION("--offset=", "N[,N,N]", TEXT, offset, "Global offset"),
    OPTION("--tolerance=", "SHARE", TEXT, tolerance,
           "How far a float may be from the reference, as a share of its size or of its buffer's "
           "mean size. The default is 1e-5, but an application's tuned copies give the driver's own bits"),

#undef GROUP
#define GROUP GROUP_TUNE
#undef TYPE
#define TYPE tune_options
    OPTION("-o", "PATH", TEXT, output,
           "For an application, the folder of the results; the default is tuned. For a FILE, the file "
           "of the best flags, with reports beside it; the default is best.flags"),
    OPTION("--record=", "DIR", TEXT, record, "Keep the program's recording in DIR"),
    OPTION("--record-limit=", "SIZE", SIZE, record_limit, "Record at most this much memory. The default is 1G"),
    OPTION("--vary=", "NAME=V1,V2", LIST, vary, "Try these values of a macro; the first is the reference"),
    OPTION("--budget=", "SECONDS", COUNT, budget, "How long to search, not counting the program's own run. The default is 60"),
    OPTION("--fast-math", NULL, FLAG, loose_maths, "Also try the flags that loosen floating point"),
    OPTION("--divide-launch", NULL, FLAG, divides_launch,
           "For a typed kernel, also try --coarsen, for which your program must divide the global size"),

#undef GROUP
#define GROUP GROUP_RUN
#undef TYPE
#define TYPE run_options
    OPTION_OR_EMPTY("--compare=", "FLAGS", LIST, compare,
           "Measure a build with these flags beside the driver's own; may be repeated"),
    OPTION("--bisect", NULL, FLAG, bisect,
           "For each --compare, or else for the run's own flags, find the pass that changes the results"),
    OPTION("--repeat=", "N", COUNT, repeat, "Time N more launches after the first. The default is 5"),
    OPTION("--print=", "N", COUNT, print, "Print N values of each output. The default is 8"),
    OPTION("--save=", "DIR", TEXT, save, "Write each output to DIR/NAME.npy"),

#undef GROUP
#define GROUP GROUP_EXEC
#undef TYPE
#define TYPE exec_options
    OPTION("--flags=", "OPTIONS", TEXT, flags,
           "Compile each source program with clpipe and these options. --emit=FORM among them picks "
           "what the driver gets"),
    OPTION("--il", NULL, FLAG, il, "Let the application load SPIR-V on a driver that takes none, by compiling it with clpipe"),
    OPTION("--strict", NULL, FLAG, strict, "Fail a build rather than give the driver the source"),
    OPTION("--capture=", "DIR", TEXT, capture,
           "Record each program in DIR. 'clpipe DIR --out-dir=BUNDLES' then compiles them"),
    OPTION("--bundles=", "DIR", TEXT, bundles, "Serve programs from the bundles in DIR, and kernels from what 'clpipe tune' left there"),
    OPTION("--record=", "DIR", TEXT, record,
           "Print each kernel's time, and keep typical launches in DIR for 'clpipe run' and 'clpipe "
           "tune'. DIR then holds the application's data"),
    OPTION("--record-limit=", "SIZE", SIZE, record_limit, "Keep at most this much memory in DIR. The default is 1G"),
    OPTION("--quiet", NULL, FLAG, quiet, "Print no summary"),
    OPTION("-q", NULL, FLAG, quiet, NULL),

#undef GROUP
#define GROUP GROUP_INSPECT
#undef TYPE
#define TYPE inspect_options
    OPTION("--extract=", "DIR", TEXT, extract, "Write each image to a file in DIR"),
    OPTION("--json", NULL, FLAG, json, "Print JSON"),

#undef GROUP
#define GROUP GROUP_DEVICES
#undef TYPE
#define TYPE devices_options
    OPTION("--json", NULL, FLAG, json, "Print JSON"),

#undef GROUP
#define GROUP GROUP_GENERAL
#undef TYPE
#define TYPE general_options
    OPTION("--help", NULL, FLAG, help, "Print this help"),
    OPTION("--print-manual=", "KIND", TEXT, manual, NULL), /* for the build */
    OPTION("-h", NULL, FLAG, help, NULL),
    OPTION("--version", NULL, FLAG, version, "Print the versions of clpipe and LLVM"),
};
/* clang-format on */

static option_spec *add_build_options(option_spec *end, option_spec spec)
{
    for (size_t i = 0; i < CLP_BUILD_OPTION_COUNT; i++) {
        const clp_build_option *row = &CLP_BUILD_OPTIONS[i];
        spec.name = row->name;
        spec.value = row->value;
        spec.help = row->help;
        spec.group = row->use == CLP_IS_OWN_FLAG ? GROUP_FOR_DRIVER : GROUP_SOURCE;
        if (row->use != CLP_IS_REFUSED)
            *end++ = spec;
    }
    return end;
}

const option_spec *option_table(void)
{
    static option_spec *table;
    if (table)
        return table;
    option_spec *end = table =
        clp_zalloc(CLP_COUNT(OPTIONS) + CLP_BUILD_OPTION_COUNT, sizeof *table);
    for (size_t i = 0; i < CLP_COUNT(OPTIONS); i++)
        if (OPTIONS[i].kind == OPTION_BUILD)
            end = add_build_options(end, OPTIONS[i]);
        else
            *end++ = OPTIONS[i];
    return table;
}

const char *option_group_title(option_group group)
{
    switch (group) {
    case GROUP_OUTPUT:
        return "Inputs and outputs";
    case GROUP_SOURCE:
        return "Source";
    case GROUP_PIPELINE:
        return "Pipeline";
    case GROUP_TARGET:
    case GROUP_DEVICE:
    case GROUP_FORM:
        return "Target";
    case GROUP_JOB:
        return "Jobs";
    case GROUP_TUNE:
        return "Search";
    case GROUP_RUN:
    case GROUP_LAUNCH:
        return "Launch";
    default:
        return "General";
    }
}
