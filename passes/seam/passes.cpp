#include "seam/passes.h"

#include "seam/analyses.hpp"
#include "seam/loops.hpp"
#include "seam/spaces.hpp"
#include "seam/stream.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h> /* for Triple, whose own header has moved */
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

#include <cstring>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace
{

/* A module pass that is written in C. LLVM's hooks know a pass only by its class, which all of
 * these share. So the class says that it is required, which keeps LLVM from asking whether it may
 * run, and `run` asks instead, under the pass's own name. */
struct OwnPass : PassInfoMixin<OwnPass> {
    OwnPass(seam_pipeline *pipeline, const char *label, const void *pass)
        : pipeline(pipeline), label(label), pass(pass)
    {
    }
    static bool isRequired() { return true; }
    PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const;
    void printPipeline(raw_ostream &out, function_ref<StringRef(StringRef)>) const { out << label; }

    seam_pipeline *pipeline;
    const char *label;
    const void *pass;
};

/* The vectorisers start off. LLVM turns them on when it parses the name of a preset. */
PipelineTuningOptions tuningWithoutVectorisers()
{
    PipelineTuningOptions tuning;
    tuning.LoopVectorization = false;
    tuning.LoopInterleaving = false;
    tuning.SLPVectorization = false;
    tuning.CallGraphProfile = false;
    return tuning;
}

/* The level of a preset to which LLVM's parser gives the vectorisers. Null for any other text. */
const OptimizationLevel *vectorisingLevelOf(StringRef text)
{
    if (text == "default<O2>")
        return &OptimizationLevel::O2;
    if (text == "default<O3>")
        return &OptimizationLevel::O3;
    return text == "default<Os>" ? &OptimizationLevel::Os : nullptr;
}

/* Before LLVM 19, PassBuilder learns the pass names only when it expects to print them. */
PassInstrumentationCallbacks *withPassNames(PassInstrumentationCallbacks &hooks)
{
    if (LLVM_VERSION_MAJOR < 19)
        seam_default_option("print-pipeline-passes", "true");
    return &hooks;
}

void registerAnalyses(PassBuilder &builder, LoopAnalysisManager &loops,
                      FunctionAnalysisManager &functions, CGSCCAnalysisManager &cycles,
                      ModuleAnalysisManager &modules)
{
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(cycles);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, cycles, modules);
}

/* What a pass runs on, if that is a `Unit`, or else null. */
template <typename Unit> const Unit *unitAs(const Any &unit)
{
#if LLVM_VERSION_MAJOR < 16 /* whose any_cast asserts the type, in a build without NDEBUG */
    if (!any_isa<const Unit *>(unit))
        return nullptr;
#endif
    const auto *found = any_cast<const Unit *>(&unit);
    return found ? *found : nullptr;
}

/* Returns true for success. Otherwise it writes the error's message. */
bool report(Error error, seam_writer out)
{
    if (!error)
        return true;
    seam::WriterStream(out) << toString(std::move(error));
    return false;
}

#if LLVM_VERSION_MAJOR >= 18
/* When it is named in text, instcombine aborts if a second round would change more. That check is
 * meant for LLVM's own tests, and the presets turn it off. This does so for each that is named. */
void skipFixpointChecks(std::string &passes)
{
    const StringRef name = "instcombine";
    for (size_t at = passes.find(name); at != std::string::npos; at = passes.find(name, at)) {
        const bool startsName = !at || strchr(",(", passes[at - 1]);
        at += name.size();
        if (!startsName)
            continue;
        if (passes[at] == '<')
            passes.insert(at + 1, "no-verify-fixpoint;");
        else if (strchr(",)", passes[at])) /* which also finds the NUL at the end */
            passes.insert(at, "<no-verify-fixpoint>");
    }
}
#else
void skipFixpointChecks(std::string &) {}
#endif

} // namespace

struct seam_pipeline {
    explicit seam_pipeline(const seam_pipeline_options &options)
        : options(options), builder(reinterpret_cast<TargetMachine *>(options.machine),
                                    tuningWithoutVectorisers(), {}, withPassNames(hooks))
    {
        offer<seam::VersionAccumulators>(SEAM_ACCUMULATORS_PASS, options.version_accumulators);
        offer<seam::HoistLoads>(SEAM_HOISTING_PASS, options.hoist_loads);
        if (options.extend_preset)
            extendPresets();
    }

    /* Makes `name` a function pass that runs `body`, unless that is null. */
    template <typename Pass> void offer(const char *name, seam_function_pass *body)
    {
        if (!body)
            return;
        hooks.addClassToPassName(Pass::name(), name);
        builder.registerPipelineParsingCallback(
            [=](StringRef text, FunctionPassManager &to, ArrayRef<PassBuilder::PipelineElement>) {
                if (text != name)
                    return false;
                Pass pass;
                pass.body = body;
                to.addPass(std::move(pass));
                return true;
            });
    }

    /* Appends the passes that the caller wants at that place of a preset. False if it wants none.
     */
    bool addToPreset(FunctionPassManager &to, seam_preset_place place, OptimizationLevel level)
    {
        const seam_preset preset = {level.getSpeedupLevel(), level.getSizeLevel() != 0};
        const char *text = options.extend_preset(place, preset);
        if (!text)
            return false;
        cantFail(builder.parsePassPipeline(to, text));
        return true;
    }

    void extendPresets()
    {
        builder.registerVectorizerStartEPCallback(
            [this](FunctionPassManager &to, OptimizationLevel level) {
                addToPreset(to, SEAM_BEFORE_VECTORISERS, level);
            });
        /* Newer LLVMs pass a third argument. */
        builder.registerOptimizerLastEPCallback(
            [this](ModulePassManager &to, OptimizationLevel level, auto...) {
                FunctionPassManager last;
                if (this->addToPreset(last, SEAM_AT_END, level))
                    to.addPass(createModuleToFunctionPassAdaptor(std::move(last)));
            });
    }

    /* A pass's name in --passes, or its class's name where it has none. */
    StringRef nameOf(StringRef className)
    {
        if (className == OwnPass::name())
            return lastOwnPass;
        StringRef name = hooks.getPassNameForClassName(className);
        return name.empty() ? className : name;
    }

    bool mayRun(StringRef className, const Any &unit)
    {
        const Function *function = unitAs<Function>(unit);
        const Loop *loop = unitAs<Loop>(unit);
        if (loop)
            function = loop->getHeader()->getParent();
        SmallString<64> name(nameOf(className));
        const bool isPlugin = name == className;
        seam_pass pass{name.c_str(), wrap(function), wrap(loop), isPlugin, &unit, this};
        return options.before_pass(options.user, &pass);
    }

    void didRun(StringRef className, const PreservedAnalyses &preserved)
    {
        if (options.after_pass)
            options.after_pass(options.user, SmallString<64>(nameOf(className)).c_str(),
                               !preserved.areAllPreserved());
    }

    /* Has LLVM call mayRun and didRun around each pass. */
    void watchPasses()
    {
        if (options.before_pass)
            hooks.registerShouldRunOptionalPassCallback(
                [this](StringRef name, const Any &unit) { return mayRun(name, unit); });
        hooks.registerAfterPassCallback(
            [this](StringRef name, const Any &, const PreservedAnalyses &kept) {
                didRun(name, kept);
            });
        hooks.registerAfterPassInvalidatedCallback(
            [this](StringRef name, const PreservedAnalyses &kept) { didRun(name, kept); });
    }

    /* The default alias analyses, without GlobalsAA. In LLVM 15, that one takes a variable to keep
     * its value across a barrier intrinsic. */
    AAManager aliasesWithoutGlobals()
    {
        AAManager aliases;
        cantFail(builder.parseAAPipeline(aliases, "basic-aa,scoped-noalias-aa,tbaa"));
        if (options.machine)
            reinterpret_cast<TargetMachine *>(options.machine)
                ->registerDefaultAliasAnalyses(aliases);
        return aliases;
    }

    seam_pipeline_options options;
    PassInstrumentationCallbacks hooks;
    PassBuilder builder;
    ModulePassManager passes;
    FunctionAnalysisManager *analyses = nullptr; /* set while the passes run */
    std::unique_ptr<seam_loop_tree> tree;        /* what seam_pass_loops last gave */
    StringRef lastOwnPass;                       /* the name of the OwnPass that last started */
};

PreservedAnalyses OwnPass::run(Module &module, ModuleAnalysisManager &) const
{
    pipeline->lastOwnPass = label;
    if (pipeline->options.before_pass &&
        !pipeline->mayRun(label, Any(static_cast<const Module *>(&module))))
        return PreservedAnalyses::all();
    pipeline->options.run_own(pipeline->options.user, label, pass, wrap(&module));
    return PreservedAnalyses::none();
}

seam_pipeline *seam_pipeline_new(const seam_pipeline_options *options)
{
    return new seam_pipeline(*options);
}

void seam_pipeline_free(seam_pipeline *pipeline)
{
    delete pipeline;
}

bool seam_pipeline_load_plugin(seam_pipeline *pipeline, const char *path, seam_writer error)
{
    Expected<PassPlugin> plugin = PassPlugin::Load(path);
    if (plugin && pipeline)
        plugin->registerPassBuilderCallbacks(pipeline->builder);
    return report(plugin.takeError(), error);
}

void seam_pipeline_register(seam_pipeline *pipeline, const char *name, const void *pass)
{
    pipeline->builder.registerPipelineParsingCallback(
        [=](StringRef text, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
            if (text != name)
                return false;
            passes.addPass(OwnPass(pipeline, name, pass));
            return true;
        });
}

bool seam_pipeline_parse(seam_pipeline *pipeline, const char *text, seam_writer error)
{
    const OptimizationLevel *level = vectorisingLevelOf(text);
    if (level && !pipeline->options.vectorise) {
        pipeline->passes.addPass(pipeline->builder.buildPerModuleDefaultPipeline(*level));
        return true;
    }
    std::string passes = text;
    skipFixpointChecks(passes);
    return report(pipeline->builder.parsePassPipeline(pipeline->passes, passes), error);
}

void seam_pipeline_print(seam_pipeline *pipeline, seam_writer out)
{
    seam::WriterStream stream(out);
    pipeline->passes.printPipeline(stream, [&](StringRef name) { return pipeline->nameOf(name); });
}

void seam_pipeline_list(seam_pipeline *pipeline, seam_writer out)
{
    seam::WriterStream stream(out);
    pipeline->builder.printPassNames(stream);
}

void seam_pipeline_run(seam_pipeline *pipeline, LLVMModuleRef module, bool shares_variables)
{
    /* Kernels have no C library, so a function named sqrt or printf is not the host's. */
    TargetLibraryInfoImpl library{Triple()};
    library.disableAllFunctions();
#if LLVM_VERSION_MAJOR >= 16
    StandardInstrumentations standard(unwrap(module)->getContext(), false);
#else
    StandardInstrumentations standard(false);
#endif
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager cycles;
    ModuleAnalysisManager modules;

    pipeline->watchPasses();
#if LLVM_VERSION_MAJOR >= 17
    standard.registerCallbacks(pipeline->hooks, &modules);
#else
    standard.registerCallbacks(pipeline->hooks, &functions);
#endif
    /* The first registration of an analysis holds, so these come before LLVM's defaults. */
    functions.registerPass([&] { return TargetLibraryAnalysis(library); });
    PassBuilder &builder = pipeline->builder;
    functions.registerPass([&] { return seam::SpaceAnalysis(pipeline->options.disjoint_spaces); });
    functions.registerPass([&] {
        AAManager aliases =
            shares_variables ? pipeline->aliasesWithoutGlobals() : builder.buildDefaultAAPipeline();
        if (pipeline->options.disjoint_spaces)
            aliases.registerFunctionAnalysis<seam::SpaceAnalysis>();
        return aliases;
    });
    registerAnalyses(builder, loops, functions, cycles, modules);

    pipeline->analyses = &functions;
    pipeline->passes.run(*unwrap(module), modules);
    pipeline->analyses = nullptr;
}

void seam_run_passes(LLVMValueRef function, const char *text)
{
    TargetLibraryInfoImpl library{Triple()};
    library.disableAllFunctions();
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager cycles;
    ModuleAnalysisManager modules;
    PassBuilder builder;
    functions.registerPass([&] { return TargetLibraryAnalysis(library); });
    registerAnalyses(builder, loops, functions, cycles, modules);

    std::string spelt = text;
    skipFixpointChecks(spelt);
    FunctionPassManager passes;
    cantFail(builder.parsePassPipeline(passes, spelt));
    passes.run(*unwrap<Function>(function), functions);
}

const seam_loop_tree *seam_pass_loops(const seam_pass *pass)
{
    FunctionAnalysisManager *analyses = pass->pipeline->analyses;
    Function *function = unwrap<Function>(pass->function);
    pass->pipeline->tree = std::make_unique<seam_loop_tree>(
        analyses->getResult<LoopAnalysis>(*function), [=]() -> ScalarEvolution & {
            return analyses->getResult<ScalarEvolutionAnalysis>(*function);
        });
    return pass->pipeline->tree.get();
}

LLVMValueRef seam_pass_cycle_function(const seam_pass *pass, size_t index)
{
    const auto *cycle = unitAs<LazyCallGraph::SCC>(*static_cast<const Any *>(pass->unit));
    if (!cycle || index >= static_cast<size_t>(cycle->size()))
        return nullptr;
    return wrap(&std::next(cycle->begin(), static_cast<ptrdiff_t>(index))->getFunction());
}
