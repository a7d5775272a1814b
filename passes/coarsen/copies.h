/* Writes the body in which the copies along one dimension run. With two copies, a and b:
 *
 *     i = id;                    ia = id_a; ib = id_b;
 *     if (i >= n) return;        if ((ia >= n) != (ib >= n)) goto again;     a check
 *                                if (ia >= n) return;
 *     x = p[0];                  x = p[0];                                   the same for both
 *     y = q[i];                  ya = q[ia]; yb = q[ib];                     varying
 *     if (y > x) r[i] = y;       if (ya > x) r[ia] = ya;                     a region
 *                                if (yb > x) r[ib] = yb;
 *                                return;
 *                         again: for (each copy) the old body;
 *
 * divergence.h explains those words. */
#ifndef PASSES_COARSEN_COPIES_H
#define PASSES_COARSEN_COPIES_H

#include "coarsen/divergence.h"
#include "coarsen/work_items.h"

/* The kernel must be as prepare.h leaves it. Afterwards it may have two returns. */
void copies_make(LLVMValueRef kernel, const copy_plan *plan);

#endif
