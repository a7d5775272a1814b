/* Most drivers' binaries are ELF files. This reads just enough of one to tell whose it is and that
 * it is whole, since a driver may crash on one that is cut short. */
#ifndef CLP_ELF_H
#define CLP_ELF_H

#include "base/strings.h"

/* Whether `data` starts as an ELF file does. */
bool clp_is_elf(clp_span data);
/* The e_type of an ELF file, or 0 if `data` is none. */
unsigned clp_elf_type(clp_span data);
/* The machine that an ELF file is for, or 0 if `data` is none. */
unsigned clp_elf_machine(clp_span data);
/* Whether the file holds all that its headers promise. */
bool clp_elf_check(clp_span data, clp_buf *error);

#endif
