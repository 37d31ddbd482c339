#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                    \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                        \
        }                                                                   \
    } while (0)

#define CHECK_TEXT(actual, expected) CHECK(strcmp((actual), (expected)) == 0)

#define RUN(test) (test(), printf("ok %s\n", #test))

/** A string literal as bytes and their length. */
#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

/** The same numbers on every run (xorshift32). */
static inline uint32_t random_below(uint32_t limit) {
    static uint32_t state = 2463534242;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state % limit;
}
