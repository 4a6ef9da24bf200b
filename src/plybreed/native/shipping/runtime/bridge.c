/* A library that offers a program as it is, by its names, as wasm.c does. For machines.py. */
#include <stdlib.h>
#include <string.h>

#include "machine.h"

EXPORTED Machine *bridge_open(void) {
    Machine *machine = malloc(sizeof *machine);
    if (machine && !open_machine(machine)) return machine;
    free(machine);
    return NULL;
}

EXPORTED void bridge_close(Machine *machine) {
    close_machine(machine);
    free(machine);
}

EXPORTED const char *bridge_message(Machine *machine) { return machine->message; }

/* The result replaces the first word, and the arguments follow that. */
EXPORTED int bridge_call(Machine *machine, const char *entry, int64_t *words) {
#define CALL_IF_NAMED(name, count) \
    if (!strcmp(entry, #name)) return call_entry(machine, ENTRY_##name, count, words + 1, words);
    EACH_ENTRY(CALL_IF_NAMED)
    return BAD_ARGUMENT;
}

EXPORTED char *bridge_buffer(Machine *machine, const char *buffer) {
#define GIVE_IF_NAMED(name) \
    if (!strcmp(buffer, #name)) return machine->memory + BUFFER_##name;
    EACH_BUFFER(GIVE_IF_NAMED)
    return NULL;
}
