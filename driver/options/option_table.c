#include "options/options.h"

#include "source/option_table.h"

#define AT(field) offsetof(options, field)

/* clang-format off */
#define GROUP GROUP_OUTPUT
#define OPTION(name, value, kind, field, help) {name, value, OPTION_##kind, GROUP, AT(field), help}
#define FORWARDED(name, value, help) {name, value, OPTION_FORWARDED, GROUP, 0, help}
static const option_spec OPTIONS[] = {
    OPTION("-o", "FILE", TEXT, output,
           "Write FILE, or standard output for -. The ending picks the form: .spv, .spvasm, .bc or "
           ".spir (SPIR), .ll (SPIR as text), .ptx, .cubin, .hsaco, .bin (with --arch=intel-NAME), "
           ".clb (bundle), .c or .h (embedded bundle)"),
    OPTION("--emit=", "LIST", COMMAS, emit,
           "Forms to write: spirv, spir, llvm, ptx, cubin, hsaco, intel, native, source. Several make "
           "a bundle, whose default is spirv,spir,source"),
    OPTION("-S", NULL, FLAG, text, "Write SPIR-V or SPIR as text"),
    OPTION("-c", NULL, FLAG, object, "Leave imports open and keep every function, for a later link"),
    OPTION("-E", NULL, FLAG, preprocess, "Only preprocess"),
    OPTION("-fsyntax-only", NULL, FLAG, syntax_only, "Only check each input, and write nothing"),
    OPTION("--stop-after=", "STAGE", TEXT, stop_after,
           "Print the LLVM IR after read, link, specialise, builtins, optimise, legalise or strip, and stop"),
    OPTION("-x", "KIND", TEXT, language,
           "Read the inputs as cl, clcpp, or ir (also spir). The default goes by their content and ending"),
    OPTION("--out-dir=", "DIR", TEXT, out_dir, "Compile each input as a program of its own, into DIR"),
    OPTION("-j", "N", COUNT, jobs, "Compile N inputs, variants or targets at once. The default is one a core"),
    OPTION("--variant=", "DEFINES", LIST, variants,
           "Add a build with these -D options to the bundle; may be repeated"),
    OPTION("--symbol=", "NAME", TEXT, symbol,
           "Name an embedded bundle's array. The default comes from the output's name"),
    OPTION("--json", NULL, FLAG, json, "Print --stats as JSON, a line for each program"),
    OPTION("-MD", NULL, FLAG, write_deps, "Write a depfile beside the output"),
    OPTION("-MMD", NULL, FLAG, write_deps, NULL),
    OPTION("-MF", "FILE", TEXT, depfile, "Write the depfile to FILE"),
    OPTION("-MT", "TARGET", LIST, dep_targets, "Name the depfile's target"),
    OPTION("-MP", NULL, FLAG, phony_deps, "Add an empty rule for each header"),
    OPTION("--absolute-deps", NULL, FLAG, absolute_deps, "Write full paths in the depfile"),
    /* As clLinkProgram and clBuildProgram spell them. Every object takes a link's options. */
    OPTION("-create-library", NULL, FLAG, object, NULL),
    FORWARDED("-enable-link-options", NULL, NULL),
    FORWARDED("-spir-std=", "VERSION", NULL),
    /* For clpipe's own calls of clpipe-cc. */
    OPTION("--bundle", NULL, FLAG, bundle, NULL),
    OPTION("--bundle-by-default", NULL, FLAG, bundle_by_default, NULL),
    OPTION("--depfile-output=", "FILE", TEXT, depfile_output, NULL),
    OPTION("--was-read=", "FILE", LIST, was_read, NULL),
    OPTION("--will-write=", "FILE", LIST, will_write, NULL),
    OPTION("--describe", NULL, FLAG, describe, NULL),
    OPTION("--effects", NULL, FLAG, effects, NULL),
    OPTION("--copy=", "FLOATS", TEXT, copy, NULL), /* a tuned copy: loose, exact or fused */
    OPTION("--library-for=", "TARGET", TEXT, library_for, NULL),
    OPTION("--list-passes", NULL, FLAG, list_passes, NULL),
    OPTION("--list-targets", NULL, FLAG, list_targets, NULL),
#undef GROUP
#define GROUP GROUP_SOURCE
    OPTION("", NULL, BUILD, build, NULL), /* stands for the rows of source/option_table.c */
    OPTION("-include", "FILE", LIST, includes, "Include FILE first"),
    OPTION("-fno-strict-aliasing", NULL, FLAG, no_strict_aliasing,
           "Let pointers of different types alias"),
    OPTION("-fbracket-depth=", "N", COUNT, bracket_depth, "Let brackets nest N deep"),
    OPTION("--late=", "NAME:TYPE[=DEFAULT]", LIST, late,
           "A macro whose value a bundle gets at load, by -DNAME=VALUE; may be repeated"),
    OPTION("--kernel=", "NAME", COMMAS, kernels, "Keep only these kernels; may be repeated"),
#undef GROUP
#define GROUP GROUP_PIPELINE
    OPTION("-O0", NULL, CHOICE, level, "Do not optimise"),
    OPTION("-O1", NULL, CHOICE, level, "Optimise quickly"),
    OPTION("-O2", NULL, CHOICE, level, "Optimise; the default"),
    OPTION("-O3", NULL, CHOICE, level, "Optimise, with more inlining and unrolling"),
    OPTION("-Os", NULL, CHOICE, level, "Optimise for size"),
    OPTION("-Oz", NULL, CHOICE, level, "Optimise for size above all"),
    OPTION("--passes=", "PIPELINE", TEXT, passes,
           "Run these passes, in opt's syntax. Limits and legalisation still apply"),
    OPTION("--disable-pass=", "NAME", COMMAS, disabled, "Skip a pass wherever it stands"),
    OPTION("--load-pass-plugin=", "LIB", LIST, plugins, "Load an LLVM pass plugin"),
    OPTION("-mllvm", "OPTION", LIST, llvm, "Set one of LLVM's own options"),
    OPTION("--unroll-threshold=", "N", COUNT, unroll_threshold,
           "Unroll loops until a nest has about N instructions, and never further, pragmas included. The levels' own thresholds are 150 at -O2, 300 at -O3, and 0 elsewhere. Loops left rolled are marked so that the driver leaves them too. LLVM's own -mllvm -unroll-threshold is only a hint, which pragmas bypass"),
    OPTION("--pragma-unroll-threshold=", "N", COUNT, pragma_unroll_threshold,
           "A separate limit for loops with a pragma"),
    OPTION("--unroll-max-count=", "N", COUNT, unroll_max_count,
           "Make at most N copies of any body in a nest"),
    OPTION("-fno-unroll-loops", NULL, FLAG, no_unrolling, "Unroll nothing, here or in the driver"),
    OPTION("--inline-threshold=", "N", COUNT, inline_threshold,
           "The inliner's cost limit. No function of more than N instructions is inlined, here or "
           "in the driver"),
    OPTION("--assume=", "[KERNEL:]FACT", LIST, facts,
           "Promise this of every launch, which nothing checks: noalias, ARGUMENT=VALUE, local=X,Y,Z, "
           "global=X,Y,Z or global-offset=X,Y,Z. May be repeated"),
    OPTION("--opt-bisect-limit=", "N", COUNT, bisect_limit, "Stop after N passes, and list them"),
    OPTION("--strip", NULL, FLAG, strip,
           "Drop debug data, local names and paths, and a bundle's source unless --emit names it"),
    OPTION("-g", NULL, FLAG, debug, "Keep debug data"),
#undef GROUP
#define GROUP GROUP_TARGET
    OPTION("-cl-ext=", "+X,-Y", COMMAS, extensions, "Add or remove extensions and features"),
    OPTION("-m32", NULL, CHOICE, address_bits, "Use 32-bit addresses"),
    OPTION("-m64", NULL, CHOICE, address_bits, "Use 64-bit addresses; the default"),
    OPTION("--spirv-version=", "1.N", TEXT, spirv_version,
           "Write this version, 1.0 to 1.4. The default is the lowest that serves"),
    FORWARDED("--spirv-ext=", "NAME", "Allow a SPIR-V extension"),
    OPTION("--arch=", "LIST", COMMAS, arches,
           "GPUs of any vendors, such as sm_80,gfx1030,intel-tgllp; 'clpipe targets' lists them. Each "
           "gets its own code, but one PTX is for the oldest of NVIDIA's"),
    FORWARDED("--ptxas=", "PATH", "NVIDIA's assembler. The default is ptxas on PATH"),
    FORWARDED("--cuda-path=", "DIR",
              "The CUDA toolkit, for its maths and its ptxas. The default is that of ptxas"),
    FORWARDED("--rocm-path=", "DIR",
              "ROCm, for its device libraries. The default is Debian's package, then /opt/rocm"),
    FORWARDED("-mwavefrontsize64", NULL, "Use waves of 64 on AMD's GPUs that prefer 32"),
    FORWARDED("--ocloc=", "PATH", "Intel's GPU compiler. The default is ocloc on PATH"),
    FORWARDED("--device-arch=", "NAME", NULL),
    OPTION("--profile-words=", "WORDS", TEXT, profile_words, NULL),
    OPTION("--driver-macro=", "ANSWER", LIST, driver_macros, NULL),
    OPTION("--asked=", "DIGEST", TEXT, asked, NULL),
#undef GROUP
#define GROUP GROUP_DEVICE
    OPTION("--device=", "INDEX|TEXT", TEXT, device,
           "Use this local device: its number in 'clpipe devices', or a part of its or its "
           "platform's name"),
    OPTION("--profile=", "portable|FILE", TEXT, profile,
           "What the code may assume. FILE is 'clpipe devices --json' from the target machine, and "
           "--device then picks from it"),
#undef GROUP
#define GROUP GROUP_JOB
    OPTION("--strict", NULL, FLAG, strict,
           "Never fall back to a milder pipeline or to the driver's compiler"),
    OPTION("--time-limit=", "SECONDS", COUNT, time_limit, "For each compile. The default is 600; 0 is none"),
    OPTION("--memory-limit=", "SIZE", SIZE, memory_limit, "For each compile. The default is 8G; 0 is none"),
    OPTION("--print-pipeline", NULL, FLAG, print_pipeline, "Print the passes that would run, and stop"),
    OPTION("--save-temps", NULL, FLAG, save_temps, "Keep the IR after each stage, beside the output"),
    OPTION("--time-report", NULL, FLAG, time_report, "Print the time that each stage took"),
    OPTION("-Rpass=", "PATTERN", TEXT, remarks_passed, "Say what the passes with matching names did, by source line"),
    OPTION("-Rpass-missed=", "PATTERN", TEXT, remarks_missed, "Say what they left undone, and why"),
    OPTION("--stats", NULL, FLAG, stats, "Count what each kernel holds, and its registers on a GPU"),
    OPTION("--print-changed", NULL, FLAG, print_changed, "Print what each pass changes"),
    OPTION("-v", NULL, FLAG, verbose, "Print Clang's arguments and each stage"),
#undef GROUP
#define GROUP GROUP_LAUNCH
    OPTION("--global=", "N[,N,N]", TEXT, global, "Work-items in each dimension. Sizes may use macros, as in 1024/TILE"),
    OPTION("--local=", "N[,N,N]", TEXT, local, "Work-group size. The default is the driver's choice"),
    OPTION("--offset=", "N[,N,N]", TEXT, offset, "Global offset"),
    OPTION("--tolerance=", "SHARE", TEXT, tolerance,
           "How far a float may be from the reference, as a share of its size or of its buffer's "
           "mean size. The default is 1e-5, but an application's tuned copies give the driver's own bits"),

#undef GROUP
#define GROUP GROUP_TUNE
    OPTION("-o", "PATH", TEXT, output,
           "For an application, the folder of the results; the default is tuned. For a FILE, the file "
           "of the best flags, with reports beside it; the default is best.flags"),
    OPTION("--record=", "DIR", TEXT, record, "Keep the program's recording in DIR"),
    OPTION("--record-limit=", "SIZE", SIZE, record_limit, "Record at most this much memory. The default is 1G"),
    OPTION("--vary=", "NAME=V1,V2", LIST, vary, "Try these values of a macro; the first is the reference"),
    OPTION("--budget=", "SECONDS", COUNT, budget, "How long to search, not counting the program's own run. The default is 60"),
    OPTION("--fast-math", NULL, FLAG, loose_maths, "Also try the flags that loosen floating point"),

#undef GROUP
#define GROUP GROUP_RUN
    OPTION("--compare=", "FLAGS", LIST, compare,
           "Measure a build with these flags beside the driver's own; may be repeated"),
    OPTION("--repeat=", "N", COUNT, repeat, "Time N more launches after the first. The default is 5"),
    OPTION("--print=", "N", COUNT, print, "Print N values of each output. The default is 8"),
    OPTION("--save=", "DIR", TEXT, save, "Write each output to DIR/NAME.npy"),
#undef GROUP
#define GROUP GROUP_EXEC
    OPTION("--flags=", "OPTIONS", TEXT, flags, "Compile each source program with clpipe and these options"),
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
    OPTION("--extract=", "DIR", TEXT, extract, "Write each image to a file in DIR"),
#undef GROUP
#define GROUP GROUP_JSON
    OPTION("--json", NULL, FLAG, json, "Print JSON"),
#undef GROUP
#define GROUP GROUP_GENERAL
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
