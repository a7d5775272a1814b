#include "seam/stream.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/JSON.h>

#include <new>
#include <vector>

using namespace llvm;

const char *seam_llvm_version(void)
{
    return LLVM_VERSION_STRING;
}

bool seam_is_llvm_among(unsigned first, unsigned last)
{
    return first <= LLVM_VERSION_MAJOR && (!last || LLVM_VERSION_MAJOR <= last);
}

LLVMContextRef seam_new_context(bool opaque_pointers)
{
    LLVMContextRef context = LLVMContextCreate();
#if LLVM_VERSION_MAJOR < 17
    LLVMContextSetOpaquePointers(context, opaque_pointers);
#else
    (void)opaque_pointers;
#endif
    return context;
}

bool seam_set_options(const char *const *options, size_t count, seam_writer error)
{
    std::vector<const char *> args{"-mllvm"}; /* in the place of the program's name, for messages */
    args.insert(args.end(), options, options + count);
    seam::WriterStream errors(error);
    return cl::ParseCommandLineOptions(static_cast<int>(args.size()), args.data(), "", &errors);
}

void seam_default_option(const char *name, const char *value)
{
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (option && !option->getNumOccurrences())
        option->addOccurrence(0, name, value);
}

unsigned seam_unsigned_option(const char *name)
{
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (!option || !option->getNumOccurrences())
        return 0;
    return static_cast<cl::opt<unsigned> *>(option)->getValue();
}

void seam_on_out_of_memory(void (*handler)(void))
{
    std::set_new_handler(handler);
    install_bad_alloc_error_handler([](void *, const char *, bool) { std::get_new_handler()(); });
}

void seam_flush(void)
{
    outs().flush();
    errs().flush();
}

const char *seam_remark(LLVMDiagnosticInfoRef info, bool *is_missed, seam_writer text)
{
    const auto *remark = dyn_cast<DiagnosticInfoIROptimization>(unwrap(info));
    if (!remark || !(remark->isPassed() || remark->isMissed()))
        return nullptr;
    *is_missed = remark->isMissed();
    const std::string place = remark->isLocationAvailable() ? remark->getLocationStr()
                                                            : remark->getFunction().getName().str();
    seam::WriterStream(text) << place << ": remark: " << remark->getMsg();
    return remark->getPassName().data();
}

void seam_demangle(const char *name, seam_writer out)
{
    seam::WriterStream(out) << demangle(name);
}

void seam_json_string(const char *text, seam_writer out)
{
    seam::WriterStream stream(out);
    stream << json::Value(json::isUTF8(text) ? std::string(text) : json::fixUTF8(text));
}
