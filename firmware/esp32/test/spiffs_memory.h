/** A small partition in memory, with ways to put pages in it. */
#pragma once

#include "check.h"
#include "logic/spiffs_layout.h"

#define BLOCKS 4

static uint8_t memory[BLOCKS * SPIFFS_BLOCK_BYTES];
/** The power is cut when this many more bytes have been written. */
static size_t power_left;

static bool read_memory(size_t offset, void *bytes, size_t length) {
    memcpy(bytes, memory + offset, length);
    return true;
}

static bool write_memory(size_t offset, const void *bytes, size_t length) {
    for (size_t at = 0; at < length; at++, power_left--) {
        if (power_left == 0) return false;
        memory[offset + at] &= ((const uint8_t *)bytes)[at];
    }
    return true;
}

static const spiffs_flash_t FLASH = {BLOCKS, read_memory, write_memory};

static void erase(void) {
    memset(memory, 0xFF, sizeof memory);
    power_left = SIZE_MAX;
}

enum { LIVE = 0xF8, DELETED = 0x78, UNFINISHED = 0xFA, BEING_DELETED = 0xB8 };

static uint8_t *put_header(size_t block, size_t page, const char *name, size_t name_bytes, uint32_t size) {
    uint8_t *start = memory + block * SPIFFS_BLOCK_BYTES, *header = start + page * 256;
    const uint8_t fields[] = {page, 0x80, 0,         0,          LIVE,       0xFF, 0xFF,
                              0xFF, size, size >> 8, size >> 16, size >> 24, 1};
    memcpy(start + (page - 1) * 2, fields, 2);
    memcpy(header, fields, sizeof fields);
    memset(header + sizeof fields, 0, name_bytes);
    memcpy(header + sizeof fields, name, strlen(name));
    return header;
}

static void note_file(const char *name, uint32_t size, void *text) {
    sprintf((char *)text + strlen(text), "%s=%u ", name, (unsigned)size);
}
