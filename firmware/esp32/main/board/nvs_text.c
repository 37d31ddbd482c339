#include "nvs_text.h"

#include "esp_log.h"
#include "nvs_flash.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char TAG[] = "settings";

void nvs_text_start(void) {
    // The usual remedy is to erase the partition, which would cost the owner's keys and pairings.
    const esp_err_t error = nvs_flash_init();
    if (error != ESP_OK) ESP_LOGE(TAG, "Settings cannot be read: %s", esp_err_to_name(error));
}

esp_err_t nvs_text_load(const char *space, const char *key, const char *type, char *text) {
    nvs_handle_t handle;
    esp_err_t error = nvs_open(space, NVS_READONLY, &handle);
    if (error != ESP_OK) return error;
    size_t size = MAX_NVS_TEXT_BYTES + 1;
    if (strcmp(type, "u16") == 0) {
        uint16_t number = 0;
        error = nvs_get_u16(handle, key, &number);
        snprintf(text, size, "%d", number);
    } else if (strcmp(type, "i64") == 0) {
        int64_t number = 0;
        error = nvs_get_i64(handle, key, &number);
        snprintf(text, size, "%lld", (long long)number);
    } else {
        error = nvs_get_str(handle, key, text, &size);
    }
    nvs_close(handle);
    return error;
}

static esp_err_t set_typed(nvs_handle_t handle, const char *key, const char *type, const char *text) {
    if (strcmp(type, "string") == 0) {
        return strlen(text) <= MAX_NVS_TEXT_BYTES ? nvs_set_str(handle, key, text) : ESP_ERR_INVALID_ARG;
    }
    char *end;
    errno = 0;
    const long long number = strtoll(text, &end, 10);
    if (errno || *end || strspn(text, "-0123456789") == 0) return ESP_ERR_INVALID_ARG;
    if (strcmp(type, "i64") == 0) return nvs_set_i64(handle, key, number);
    return number >= 0 && number <= UINT16_MAX ? nvs_set_u16(handle, key, number) : ESP_ERR_INVALID_ARG;
}

esp_err_t nvs_text_store(const char *space, const char *key, const char *type, const char *text) {
    nvs_handle_t handle;
    esp_err_t error = nvs_open(space, NVS_READWRITE, &handle);
    if (error != ESP_OK) return error;
    error = set_typed(handle, key, type, text);
    if (error == ESP_OK) error = nvs_commit(handle);
    nvs_close(handle);
    return error;
}

esp_err_t nvs_text_erase(const char *space, const char *key) {
    nvs_handle_t handle;
    // Opening for writing would create the namespace.
    esp_err_t error = nvs_open(space, NVS_READONLY, &handle);
    if (error == ESP_OK) {
        nvs_close(handle);
        error = nvs_open(space, NVS_READWRITE, &handle);
    }
    if (error == ESP_OK) {
        error = nvs_erase_key(handle, key);
        if (error == ESP_OK) error = nvs_commit(handle);
        nvs_close(handle);
    }
    return error == ESP_ERR_NVS_NOT_FOUND ? ESP_OK : error;
}
