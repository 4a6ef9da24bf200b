/* One running copy of a program. Copies share nothing, and each serves one thread at a time. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "program.h"

enum { SIZE_CLASSES = 24 };

/* What the rules allocate. None of it outlives the kernel that asked for it. */
typedef struct {
    char *start, *top;
    void *unused[SIZE_CLASSES];
    int users;
} Heap;

typedef struct {
    char *memory;
    const char *message; /* of the last call, if it failed */
    uintptr_t stack_floor;
    int depth; /* of recursion */
    Heap heap;
    void *allocation;
} Machine;

/* Returns 0 or OUT_OF_MEMORY. */
int open_machine(Machine *machine);
void close_machine(Machine *machine);

/* Calls the entry at a place, which must take `count` arguments. Returns 0 or an error's code. */
int call_entry(Machine *machine, size_t entry, int count, const int64_t *arguments,
               int64_t *result);

/* For the functions that a library exports. */
#ifdef _WIN32
#define EXPORTED __attribute__((dllexport))
#else
#define EXPORTED __attribute__((visibility("default")))
#endif
