/* A WebAssembly instance is one machine. It imports `host.now`, the time in milliseconds.
 *
 * Call `open` once. It exports each entry by its name, and each buffer as a function that gives its
 * address. After any call, `error` gives 0 or a code, and `message` the address of its text.
 */
#include "host.h"

#define EXPORT(name) __attribute__((export_name(#name)))

enum { PAGE_BYTES = 65536, STACK_MARGIN = 1 << 18 };

extern char __stack_low, __stack_high;
__attribute__((import_module("host"), import_name("now"))) double host_now(void);

static Machine machine;
static int error;
static int64_t arguments[6];
Machine *running;

int64_t nanoseconds(void) { return (int64_t)(host_now() * 1e6); }
int best_build(void) { return 0; }
uintptr_t stack_floor(uintptr_t) { return (uintptr_t)&__stack_low + STACK_MARGIN; }
void release_memory(void *) {}

static uintptr_t memory_end(void) { return __builtin_wasm_memory_size(0) * PAGE_BYTES; }

bool extend_heap(char *end) {
    if ((uintptr_t)end <= memory_end()) return true;
    size_t pages = ((uintptr_t)end - memory_end()) / PAGE_BYTES + 1;
    return __builtin_wasm_memory_grow(0, pages) != SIZE_MAX;
}

void *claim_memory(size_t image_bytes) {
    char *start = (char *)memory_end();
    return extend_heap(start + image_bytes) ? start : NULL;
}

EXPORT(open) int export_open(void) { return error = machine.memory ? 0 : open_machine(&machine); }
EXPORT(error) int export_error(void) { return error; }
EXPORT(message) const char *export_message(void) { return machine.message; }

/* The failure is set first, for an engine that runs out of its own stack and so never returns. */
__attribute__((noinline)) static int64_t call(size_t entry, int count) {
    int64_t result = 0;
    error = RULES_FAILED;
    machine.message = "The call was cut short, as it is when the engine's own stack is full.";
    error = call_entry(&machine, entry, count, arguments, &result);
    return result;
}

/* Such a call leaves the stack pointer where it was. */
#define RESET_STACK                                                                               \
    __asm__ volatile(".globaltype __stack_pointer, i32\nlocal.get %0\nglobal.set __stack_pointer" \
                     : : "r"(&__stack_high) : "memory")

#define LIST_0(X)
#define LIST_1(X) X(0)
#define LIST_2(X) LIST_1(X), X(1)
#define LIST_3(X) LIST_2(X), X(2)
#define LIST_4(X) LIST_3(X), X(3)
#define LIST_5(X) LIST_4(X), X(4)
#define LIST_6(X) LIST_5(X), X(5)
#define PARAMETER(index) int64_t a##index
#define KEEP(index) arguments[index] = a##index

#define DEFINE_ENTRY(name, count)                             \
    EXPORT(name) int64_t entry_##name(LIST_##count(PARAMETER)) { \
        LIST_##count(KEEP);                                   \
        RESET_STACK;                                          \
        return call(ENTRY_##name, count);                     \
    }
#define DEFINE_BUFFER(name) \
    EXPORT(name) char *buffer_##name(void) { return machine.memory + BUFFER_##name; }

EACH_ENTRY(DEFINE_ENTRY)
EACH_BUFFER(DEFINE_BUFFER)
