#include "seam/amdgpu.h"

#include "seam/stream.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR >= 16
#include <llvm/TargetParser/TargetParser.h>
#else
#include <llvm/Support/TargetParser.h>
#endif

using namespace llvm;

bool seam_amdgpu_find(const char *name, seam_amdgpu_processor *processor)
{
    const AMDGPU::GPUKind kind = AMDGPU::parseArchAMDGCN(name);
    const unsigned features = AMDGPU::getArchAttrAMDGCN(kind);
    const auto has = [features](unsigned feature) { return (features & feature) != 0; };
    processor->generation = AMDGPU::getIsaVersion(name).Major;
    processor->has_sramecc = has(AMDGPU::FEATURE_SRAMECC);
    processor->has_xnack = has(AMDGPU::FEATURE_XNACK);
    processor->has_wave32 = has(AMDGPU::FEATURE_WAVE32);
    processor->has_fast_denormals =
        has(AMDGPU::FEATURE_FAST_FMA_F32) && has(AMDGPU::FEATURE_FAST_DENORMAL_F32);
    return kind != AMDGPU::GK_NONE;
}

void seam_amdgpu_list(seam_writer out)
{
    SmallVector<StringRef> names;
    AMDGPU::fillValidArchListAMDGCN(names);
    seam::WriterStream stream(out);
    for (const StringRef name : names)
        stream << name << ' ';
}

const char *seam_amdgpu_version_flag(void)
{
    if (LLVM_VERSION_MAJOR >= 19)
        return "amdhsa_code_object_version";
    if (LLVM_VERSION_MAJOR >= 17)
        return "amdgpu_code_object_version";
    return nullptr;
}
