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
    *processor = {AMDGPU::getIsaVersion(name).Major, (features & AMDGPU::FEATURE_SRAMECC) != 0,
                  (features & AMDGPU::FEATURE_XNACK) != 0, (features & AMDGPU::FEATURE_WAVE32) != 0,
                  (features & AMDGPU::FEATURE_FAST_FMA_F32) != 0 &&
                      (features & AMDGPU::FEATURE_FAST_DENORMAL_F32) != 0};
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
    return LLVM_VERSION_MAJOR >= 19   ? "amdhsa_code_object_version"
           : LLVM_VERSION_MAJOR >= 17 ? "amdgpu_code_object_version"
                                      : nullptr;
}
