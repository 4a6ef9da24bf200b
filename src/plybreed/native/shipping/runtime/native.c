/* The runtime's needs, on Linux, macOS and Windows. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdlib.h>

#ifdef _WIN32
__declspec(dllimport) int QueryPerformanceCounter(int64_t *), QueryPerformanceFrequency(int64_t *);
__declspec(dllimport) void GetCurrentThreadStackLimits(uintptr_t *low, uintptr_t *high);
#else
#include <pthread.h>
#include <time.h>
#endif
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "host.h"

enum { STACK_MARGIN = 64 << 10, UNKNOWN_STACK = 128 << 10 };

typedef struct {
    uintptr_t low, high;
} Stack;

_Thread_local Machine *running;

/* The system gives so large a block a page at a time, as each is first used. */
void *claim_memory(size_t image_bytes) { return calloc(1, image_bytes + HEAP_BYTES); }
void release_memory(void *memory) { free(memory); }
bool extend_heap(char *) { return true; }

int64_t nanoseconds(void) {
#ifdef _WIN32
    int64_t ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks / rate * 1000000000 + ticks % rate * 1000000000 / rate;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
#endif
}

static Stack thread_stack(void) {
#if defined _WIN32
    uintptr_t low, high;
    GetCurrentThreadStackLimits(&low, &high);
    return (Stack){low, high};
#elif defined __APPLE__
    uintptr_t high = (uintptr_t)pthread_get_stackaddr_np(pthread_self());
    return (Stack){high - pthread_get_stacksize_np(pthread_self()), high};
#else
    static _Thread_local Stack known; /* for the main thread, asking means reading a file */
    pthread_attr_t attributes;
    if (!known.high && !pthread_getattr_np(pthread_self(), &attributes)) {
        void *low;
        size_t size;
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
        known = (Stack){(uintptr_t)low, (uintptr_t)low + size};
    }
    return known;
#endif
}

/* A coroutine has a stack of its own, whose size nothing tells. */
uintptr_t stack_floor(uintptr_t frame) {
    Stack stack = thread_stack();
    bool is_threads = stack.low < frame && frame < stack.high;
    return is_threads ? stack.low + STACK_MARGIN : frame - UNKNOWN_STACK;
}

#ifdef __x86_64__
static bool has_all(unsigned given, unsigned wanted) { return (given & wanted) == wanted; }

/* The levels x86-64-v3 and v4, whose registers the system must also save. */
int best_build(void) {
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };
    unsigned basic = 0, extended = 0, latest = 0, saved, a, b, c, d;
    __get_cpuid(1, &a, &b, &basic, &d);
    __get_cpuid(0x80000001, &a, &b, &extended, &d);
    __get_cpuid_count(7, 0, &a, &latest, &c, &d);
    if (!has_all(basic, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_POPCNT) ||
        !has_all(extended, bit_LZCNT) || !has_all(latest, bit_AVX2 | bit_BMI | bit_BMI2))
        return 0;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
    return has_all(saved, SAVES_ZMM) && has_all(latest, avx512) ? 2 : has_all(saved, SAVES_YMM);
}
#else
int best_build(void) { return 0; }
#endif
