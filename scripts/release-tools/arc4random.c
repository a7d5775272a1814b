/* LLVM names its temporary files with arc4random, and needs nothing else of glibc 2.36. With this
 * in clpipe-cc, a release also starts on glibc 2.35, which Ubuntu 22.04 has. */
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

uint32_t arc4random(void)
{
    uint32_t number = 0;
    if (getrandom(&number, sizeof number, 0) != sizeof number)
        return (uint32_t)random();
    return number;
}
