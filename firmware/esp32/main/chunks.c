#include "chunks.h"

#include <stdlib.h>
#include <string.h>

static portMUX_TYPE lock = portMUX_INITIALIZER_UNLOCKED;

chunk_t *chunk_new(size_t length) {
    chunk_t *chunk = malloc(sizeof(chunk_t) + length);
    if (chunk) *chunk = (chunk_t){.length = length};
    return chunk;
}

chunk_t *chunk_copy(const void *bytes, size_t length) {
    chunk_t *chunk = chunk_new(length);
    if (chunk) memcpy(chunk->bytes, bytes, length);
    return chunk;
}

bool chunks_push(chunks_t *queue, chunk_t *chunk, size_t limit) {
    if (!chunk) return false;
    portENTER_CRITICAL(&lock);
    const bool fits = queue->bytes + chunk->length <= limit;
    if (fits) {
        *(queue->first ? &queue->last->next : &queue->first) = chunk;
        queue->last = chunk;
        queue->bytes += chunk->length;
    }
    portEXIT_CRITICAL(&lock);
    if (!fits) free(chunk);
    return fits;
}

const chunk_t *chunks_first(chunks_t *queue) {
    portENTER_CRITICAL(&lock);
    const chunk_t *chunk = queue->first;
    portEXIT_CRITICAL(&lock);
    return chunk;
}

void chunks_drop_first(chunks_t *queue) {
    portENTER_CRITICAL(&lock);
    chunk_t *chunk = queue->first;
    queue->first = chunk->next;
    queue->bytes -= chunk->length;
    portEXIT_CRITICAL(&lock);
    free(chunk);
}

void chunks_drop_all(chunks_t *queue) {
    while (chunks_first(queue)) chunks_drop_first(queue);
}
