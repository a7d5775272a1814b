/* The library links the ICD loader. */
#include "api/loader.h"

#pragma weak clCreateProgramWithIL
#pragma weak clSetProgramSpecializationConstant

#define ENTRY(name) .name = (name),
static const cl_icd_dispatch LOADER = {CLP_LOADER_FUNCTIONS(ENTRY)};

const cl_icd_dispatch *clp_cl = &LOADER;

bool clp_loader_open(void)
{
    return true;
}
