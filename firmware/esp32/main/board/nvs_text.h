/** The values in NVS, each as text whatever its `SettingType`. */
#pragma once

#include "esp_err.h"

#define MAX_NVS_TEXT_BYTES 3999

void nvs_text_start(void);

/** `text` holds MAX_NVS_TEXT_BYTES and a NUL. */
esp_err_t nvs_text_load(const char *space, const char *key, const char *type, char *text);
/** ESP_ERR_INVALID_ARG if the text does not fit the type. */
esp_err_t nvs_text_store(const char *space, const char *key, const char *type, const char *text);
/** Harmless if the key is absent. */
esp_err_t nvs_text_erase(const char *space, const char *key);
