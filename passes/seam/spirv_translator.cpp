#include "seam/spirv.h"

#include "seam/stream.hpp"

#include <LLVMSPIRVLib.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/Module.h>

#include <sstream>

using namespace llvm;

seam_spirv_tool seam_spirv_writer(void)
{
    return SEAM_TRANSLATOR;
}

bool seam_write_spirv(LLVMModuleRef module, const seam_spirv_target *target, seam_writer out,
                      seam_writer error)
{
    const std::vector<StringRef> allowed(target->extensions,
                                         target->extensions + target->extension_count);
    SPIRV::TranslatorOpts::ExtensionsStatusMap extensions;
#define EXT(name) extensions[SPIRV::ExtensionID::name] = is_contained(allowed, #name);
#include <LLVMSPIRVExtensions.inc>
#undef EXT
    auto version = static_cast<SPIRV::VersionNumber>(0x10000 | target->highest_minor << 8);
    std::ostringstream words;
    std::string message;
    if (!writeSpirv(unwrap(module), SPIRV::TranslatorOpts(version, extensions), words, message)) {
        seam::WriterStream(error) << message;
        return false;
    }
    seam::WriterStream(out) << words.str();
    return true;
}

LLVMModuleRef seam_read_spirv(LLVMContextRef context, const char *data, size_t size, bool opencl2,
                              seam_writer error)
{
    SPIRV::TranslatorOpts options;
    options.enableAllExtensions();
    options.setGenKernelArgNameMDEnabled(true);
    options.setDesiredBIsRepresentation(opencl2 ? SPIRV::BIsRepresentation::OpenCL20
                                                : SPIRV::BIsRepresentation::OpenCL12);
    std::istringstream words(std::string(data, size));
    Module *module = nullptr;
    std::string message;
    if (readSpirv(*unwrap(context), options, words, module, message))
        return wrap(module);
    seam::WriterStream(error) << message;
    return nullptr;
}
