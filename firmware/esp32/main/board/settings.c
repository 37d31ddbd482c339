#include "settings.h"

#include "esp_log.h"
#include "nvs_flash.h"
#include "script/bridge.h"
#include "script/values.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOST_NAMESPACE "fleet_host"
#define MAX_STRING_BYTES 3999

static const char TAG[] = "settings";

void settings_start(void) {
    // The usual remedy is to erase the partition, which would cost the owner's keys and pairings.
    const esp_err_t error = nvs_flash_init();
    if (error != ESP_OK) ESP_LOGE(TAG, "Settings cannot be read: %s", esp_err_to_name(error));
}

/** `text` holds MAX_STRING_BYTES and a NUL. */
static esp_err_t load(const char *space, const char *key, const char *type, char *text) {
    nvs_handle_t handle;
    esp_err_t error = nvs_open(space, NVS_READONLY, &handle);
    if (error != ESP_OK) return error;
    size_t size = MAX_STRING_BYTES + 1;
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
        return strlen(text) <= MAX_STRING_BYTES ? nvs_set_str(handle, key, text) : ESP_ERR_INVALID_ARG;
    }
    char *end;
    errno = 0;
    const long long number = strtoll(text, &end, 10);
    if (errno || *end || strspn(text, "-0123456789") == 0) return ESP_ERR_INVALID_ARG;
    if (strcmp(type, "i64") == 0) return nvs_set_i64(handle, key, number);
    return number >= 0 && number <= UINT16_MAX ? nvs_set_u16(handle, key, number) : ESP_ERR_INVALID_ARG;
}

static esp_err_t store(const char *space, const char *key, const char *type, const char *text) {
    nvs_handle_t handle;
    esp_err_t error = nvs_open(space, NVS_READWRITE, &handle);
    if (error != ESP_OK) return error;
    error = set_typed(handle, key, type, text);
    if (error == ESP_OK) error = nvs_commit(handle);
    nvs_close(handle);
    return error;
}

static esp_err_t erase(const char *space, const char *key) {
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

cJSON *record_load(const char *key) {
    char text[MAX_STRING_BYTES + 1];
    return load(HOST_NAMESPACE, key, "string", text) == ESP_OK ? cJSON_Parse(text) : NULL;
}

bool record_save(const char *key, cJSON *record) {
    char *text = cJSON_PrintUnformatted(record);
    const esp_err_t error = store(HOST_NAMESPACE, key, "string", text);
    if (error != ESP_OK) ESP_LOGE(TAG, "The %s record cannot be saved: %s", key, esp_err_to_name(error));
    cJSON_free(text);
    cJSON_Delete(record);
    return error == ESP_OK;
}

void record_erase(const char *key) {
    erase(HOST_NAMESPACE, key);
}

static bool names_are_valid(const arg_t *args) {
    return args[0].length > 0 && args[0].length < NVS_NS_NAME_MAX_SIZE && args[1].length > 0 &&
           args[1].length < NVS_KEY_NAME_MAX_SIZE && strcmp(args[0].text, HOST_NAMESPACE) != 0;
}

static JSValue outcome(JSContext *js, esp_err_t error) {
    if (error == ESP_ERR_NVS_NOT_ENOUGH_SPACE) return fail(js, "full", "There is no room for more settings.");
    if (error == ESP_ERR_NVS_INVALID_NAME) return fail(js, "invalid", "The setting's name is not valid.");
    if (error == ESP_ERR_INVALID_ARG)
        return fail(js, "invalid", "The value does not fit the setting's type.");
    return done_or_fail(js, error, "Using the settings");
}

static JSValue get_setting(JSContext *js, const arg_t *args) {
    if (!names_are_valid(args)) return outcome(js, ESP_ERR_NVS_INVALID_NAME);
    char text[MAX_STRING_BYTES + 1];
    const esp_err_t error = load(args[0].text, args[1].text, args[2].text, text);
    if (error == ESP_OK) return value_of_text(js, text, strlen(text));
    // A board whose NVS will not open must still start, so that it can say so.
    const bool is_absent = error == ESP_ERR_NVS_NOT_FOUND || error == ESP_ERR_NVS_TYPE_MISMATCH ||
                           error == ESP_ERR_NVS_NOT_INITIALIZED || error == ESP_ERR_NVS_PART_NOT_FOUND;
    return is_absent ? JS_NULL : outcome(js, error);
}

static JSValue set_setting(JSContext *js, const arg_t *args) {
    if (!names_are_valid(args)) return outcome(js, ESP_ERR_NVS_INVALID_NAME);
    return outcome(js, store(args[0].text, args[1].text, args[2].text, args[3].text));
}

static JSValue erase_setting(JSContext *js, const arg_t *args) {
    return outcome(js, names_are_valid(args) ? erase(args[0].text, args[1].text) : ESP_ERR_NVS_INVALID_NAME);
}

const call_t settings_calls[] = {
    {"get", "sss", get_setting},
    {"set", "ssss", set_setting},
    {"erase", "ss", erase_setting},
    {0},
};
