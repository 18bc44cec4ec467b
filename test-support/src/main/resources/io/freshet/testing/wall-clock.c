// Shifts a process's wall clock by the seconds in a shared file, and nothing else. libfaketime would also end the
// JVM's timed waits early, and make it spin.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static int (*real_clock)(clockid_t, struct timespec *);
static const volatile int64_t *offset;

__attribute__((constructor)) static void start(void) {
    real_clock = dlsym(RTLD_NEXT, "clock_gettime");
    offset = mmap(NULL, sizeof *offset, PROT_READ, MAP_SHARED, open(getenv("WALL_CLOCK_OFFSET"), O_RDONLY), 0);
    if (offset == MAP_FAILED) abort();
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    if (!real_clock) start();
    int result = real_clock(clock, now);
    if (result == 0 && clock == CLOCK_REALTIME) now->tv_sec += *offset;
    return result;
}
