/* Unpacking a program's image, and calling its kernels in Numba's convention. */
#include <string.h>

#include "host.h"
#include "image.h"

enum { UNIT = 4, MAX_DEPTH = 2500 };

/* The first member of Numba's own. Its first byte is a code, and the rest a text. */
typedef struct {
    const char *failure;
} Exception;

typedef struct {
    Code code;
    void *record;
} Bound;

static size_t read_number(const uint8_t **next) {
    size_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t digit = *(*next)++;
        number |= (size_t)(digit & 127) << shift;
        if (digit < 128) return number;
    }
}

static void unpack(char *memory) {
    const uint8_t *run = image.runs, *contents = image.contents;
    for (char *place = memory; run < image.runs + image.runs_size;) {
        place += UNIT * read_number(&run);
        size_t size = UNIT * read_number(&run);
        memcpy(place, contents, size);
        place += size;
        contents += size;
    }
    for (const uint32_t *copy = image.copies; *copy != END; copy += 3)
        memcpy(memory + copy[0], memory + copy[1], copy[2]);
}

static void relocate(char *memory) {
    const Code *const *kernels = image.kernels + best_build() * image.kernel_count;
    for (const uint32_t *place = image.data_pointers; *place != END; place++)
        *(uintptr_t *)(memory + *place) += (uintptr_t)memory;
    for (const uint32_t *place = image.code_pointers; *place != END; place++) {
        uintptr_t *pointer = (uintptr_t *)(memory + *place);
        *pointer = (uintptr_t)*kernels[*pointer];
    }
}

int open_machine(Machine *machine) {
    *machine = (Machine){.allocation = claim_memory(IMAGE_BYTES + ALIGNMENT), .message = ""};
    if (!machine->allocation) {
        machine->message = "There is not enough memory for the bot.";
        return OUT_OF_MEMORY;
    }
    machine->memory = (char *)machine->allocation + -(uintptr_t)machine->allocation % ALIGNMENT;
    machine->heap.start = machine->heap.top = machine->memory + IMAGE_BYTES;
    unpack(machine->memory);
    relocate(machine->memory);
    return 0;
}

void close_machine(Machine *machine) { release_memory(machine->allocation); }

/* WebAssembly insists on the exact type. A result that is narrower fills the low bytes. */
static int32_t apply(Bound bound, int count, const int64_t *a, int64_t *result,
                     const Exception **raised) {
    typedef int64_t W;
#define TYPED(...) ((int32_t(*)(W *, const Exception **, void *__VA_OPT__(, ) __VA_ARGS__))bound.code)
    void *record = bound.record;
    switch (count) {
    case 0: return TYPED()(result, raised, record);
    case 1: return TYPED(W)(result, raised, record, a[0]);
    case 2: return TYPED(W, W)(result, raised, record, a[0], a[1]);
    case 3: return TYPED(W, W, W)(result, raised, record, a[0], a[1], a[2]);
    case 4: return TYPED(W, W, W, W)(result, raised, record, a[0], a[1], a[2], a[3]);
    case 5: return TYPED(W, W, W, W, W)(result, raised, record, a[0], a[1], a[2], a[3], a[4]);
    default:
        return TYPED(W, W, W, W, W, W)(result, raised, record, a[0], a[1], a[2], a[3], a[4], a[5]);
    }
}

int call_entry(Machine *machine, size_t entry, int count, const int64_t *arguments,
               int64_t *result) {
    enum { RETURNED = 0, RETURNED_NONE = -2, RAISED = 1 };
    const Exception *raised = NULL;
    running = machine;
    machine->stack_floor = stack_floor((uintptr_t)&raised);
    machine->depth = machine->heap.users = 0;
    *result = 0;
    int32_t status = apply(*(Bound *)(machine->memory + entry), count, arguments, result, &raised);
    if (status == RETURNED || status == RETURNED_NONE) {
        machine->message = "";
        return 0;
    }
    bool has_text = status == RAISED && raised && raised->failure[0];
    machine->message = has_text ? raised->failure + 1 : "The rules failed, or called for Python.";
    return has_text ? raised->failure[0] : RULES_FAILED;
}

/* These two are around each call that a function makes of itself, or in a circle. */
int32_t plybreed_enter_depth(const Exception **raised) {
    static const struct {
        char code, text[64];
    } failure = {RULES_FAILED, "The rules or the search recursed too deeply for the stack."};
    static const Exception too_deep = {(const char *)&failure};
    Machine *machine = running;
    char here;
    if (machine->depth >= MAX_DEPTH || (uintptr_t)&here < machine->stack_floor) {
        *raised = &too_deep;
        return 1;
    }
    machine->depth++;
    return 0;
}

void plybreed_leave_depth(void) { running->depth--; }

/* The clock, by the names that it has in Python before 3.13 and since. */
int64_t _PyTime_GetPerfCounter(void) { return nanoseconds(); }

int32_t PyTime_PerfCounterRaw(int64_t *reading) {
    *reading = nanoseconds();
    return 0;
}
