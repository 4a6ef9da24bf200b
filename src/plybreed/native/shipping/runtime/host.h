/* What the runtime needs of a system. wasm.c and native.c each supply it. */
#pragma once
#include "machine.h"

enum { HEAP_BYTES = 64 << 20, ALIGNMENT = 64 };

/* The machine that this thread is running. Numba's code passes no context to its allocator. */
#ifdef __wasm__
extern Machine *running;
#else
extern _Thread_local Machine *running;
#endif

/* Zeros for the image, followed by room for the heap, or NULL. */
void *claim_memory(size_t image_bytes);
void release_memory(void *memory);

/* Whether the heap may now be used up to there. */
bool extend_heap(char *end);

/* The lowest address that a call which starts at `frame` may safely reach. */
uintptr_t stack_floor(uintptr_t frame);

/* The index of the fastest build that this processor runs. */
int best_build(void);

int64_t nanoseconds(void);
