#include "targets/targets.h"

extern const target NVPTX_TARGET, AMDGPU_TARGET, INTEL_TARGET;

const target *const TARGETS[] = {&NVPTX_TARGET, &AMDGPU_TARGET, &INTEL_TARGET, &SPIR_TARGET};
const size_t TARGET_COUNT = CLP_COUNT(TARGETS);
