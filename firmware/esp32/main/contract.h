/** The values that the host shares with firmware/protocol. A test in e2e/board keeps them equal. */
#pragma once

#include <stdint.h>

#define MANAGEMENT_PORT 18790
#define GATEWAY_PORT 18789
#define SERVICE_NAME "_mimiclaw"
#define MAX_MESSAGE_BYTES 98304
#define MAX_PATH_BYTES 62
#define TRIAL_MS 600000
#define BLOCK_SIZE 4096
#define PROJECT_NAME "mimiclaw-fleet"

typedef struct {
    char magic[8];
    uint16_t protocol;
    uint16_t flags;
    uint32_t bundle_length;
    uint8_t reserved[16];
    /** Followed by a NUL. */
    char bundle[];
} fleet_descriptor_t;

extern const fleet_descriptor_t fleet_descriptor;
