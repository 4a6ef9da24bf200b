/* What methods such as `upper` and `isdigit` ask about a character, from Numba's tables. */
#include <stdint.h>

#include "_unicodetype_db.h"

void numba_gettyperecord(uint32_t code, int *upper, int *lower, int *title, uint8_t *decimal,
                         uint8_t *digit, uint16_t *flags) {
    enum { CODES = 0x110000, BLOCK = 1 << SHIFT };
    int kind = code < CODES ? index2[index1[code / BLOCK] * BLOCK + code % BLOCK] : 0;
    numba_PyUnicode_TypeRecord found = numba_PyUnicode_TypeRecords[kind];
    *upper = found.upper, *lower = found.lower, *title = found.title;
    *decimal = found.decimal, *digit = found.digit, *flags = found.flags;
}

uint32_t numba_get_PyUnicode_ExtendedCase(int index) { return numba_PyUnicode_ExtendedCase[index]; }
