/** A queue of byte strings, bounded by their total size, for passing bytes between tasks. */
#pragma once

#include "freertos/FreeRTOS.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct chunk {
    struct chunk *next;
    size_t length;
    uint8_t bytes[];
} chunk_t;

/** Starts as zeros. */
typedef struct {
    chunk_t *first, *last;
    size_t bytes;
} chunks_t;

/** NULL if memory is short. */
chunk_t *chunk_new(size_t length);
chunk_t *chunk_copy(const void *bytes, size_t length);

/** Takes the chunk over. False if it is NULL or would take the queue past `limit`. */
bool chunks_push(chunks_t *queue, chunk_t *chunk, size_t limit);

/** For the one task that consumes the queue. A chunk stays queued, and so counted, until it is dropped. */
const chunk_t *chunks_first(chunks_t *queue);
void chunks_drop_first(chunks_t *queue);
void chunks_drop_all(chunks_t *queue);
