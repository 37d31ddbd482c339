#pragma once

#include "cJSON.h"

/** The empty string if the field is not text. */
static inline const char *json_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? text : "";
}
