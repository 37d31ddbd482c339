/** `Host.settings`. */
#include "nvs.h"
#include "nvs_text.h"
#include "records.h"
#include "script/bridge.h"
#include "script/values.h"
#include <string.h>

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
    char text[MAX_NVS_TEXT_BYTES + 1];
    const esp_err_t error = nvs_text_load(args[0].text, args[1].text, args[2].text, text);
    if (error == ESP_OK) return value_of_text(js, text, strlen(text));
    // A board whose NVS will not open must still start, so that it can say so.
    const bool is_absent = error == ESP_ERR_NVS_NOT_FOUND || error == ESP_ERR_NVS_TYPE_MISMATCH ||
                           error == ESP_ERR_NVS_NOT_INITIALIZED || error == ESP_ERR_NVS_PART_NOT_FOUND;
    return is_absent ? JS_NULL : outcome(js, error);
}

static JSValue set_setting(JSContext *js, const arg_t *args) {
    if (!names_are_valid(args)) return outcome(js, ESP_ERR_NVS_INVALID_NAME);
    return outcome(js, nvs_text_store(args[0].text, args[1].text, args[2].text, args[3].text));
}

static JSValue erase_setting(JSContext *js, const arg_t *args) {
    return outcome(js, names_are_valid(args) ? nvs_text_erase(args[0].text, args[1].text)
                                             : ESP_ERR_NVS_INVALID_NAME);
}

const call_t settings_calls[] = {
    {"get", "sss", get_setting},
    {"set", "ssss", set_setting},
    {"erase", "ss", erase_setting},
    {0},
};
