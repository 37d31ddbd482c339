#include "random.h"

#include "bootloader_random.h"
#include "esp_random.h"
#include "esp_system.h"
#include "mbedtls/ctr_drbg.h"
#include <sys/param.h>

static mbedtls_ctr_drbg_context generator;

static int hardware_noise(void *unused, unsigned char *bytes, size_t length) {
    esp_fill_random(bytes, length);
    return 0;
}

void random_start(void) {
    mbedtls_ctr_drbg_init(&generator);
    bootloader_random_enable();
    const int error = mbedtls_ctr_drbg_seed(&generator, hardware_noise, NULL, NULL, 0);
    bootloader_random_disable();
    if (error) esp_system_abort("The random generator could not be seeded.");
}

int random_fill(void *unused, unsigned char *bytes, size_t length) {
    int error = 0;
    for (size_t at = 0; at < length && !error; at += MBEDTLS_CTR_DRBG_MAX_REQUEST) {
        error =
            mbedtls_ctr_drbg_random(&generator, bytes + at, MIN(length - at, MBEDTLS_CTR_DRBG_MAX_REQUEST));
    }
    return error;
}
