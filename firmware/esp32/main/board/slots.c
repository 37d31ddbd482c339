/** `Host.slots`. It avoids esp_ota_begin, which would erase the slot or force writes in order. */
#include "contract.h"
#include "esp_ota_ops.h"
#include "images.h"
#include "recovery.h"
#include "script/bridge.h"
#include "script/values.h"
#include <string.h>
#include <sys/param.h>

static bool fits(int64_t offset, int64_t length) {
    return offset + length <= spare_slot()->size;
}

static JSValue fail_range(JSContext *js) {
    return fail(js, "invalid", "The range is outside the slot.");
}

static JSValue fail_on_trial(JSContext *js) {
    return fail(js, "busy", "The running image is still on trial.");
}

static JSValue fail_image(JSContext *js) {
    return fail(js, "invalid", "The spare slot holds no valid image.");
}

static JSValue read_slot(JSContext *js, const arg_t *args) {
    if (!fits(args[1].number, args[2].number)) return fail_range(js);
    const esp_partition_t *slot = strcmp(args[0].text, "running") == 0 ? running_slot() : spare_slot();
    const size_t length = args[2].number;
    uint8_t *bytes = js_malloc(js, length + 1);
    if (!bytes) return JS_EXCEPTION;
    // In blocks, as the driver borrows as much internal RAM as it reads into PSRAM.
    esp_err_t error = ESP_OK;
    for (size_t at = 0; at < length && error == ESP_OK; at += BLOCK_SIZE) {
        error = esp_partition_read(slot, args[1].number + at, bytes + at, MIN(length - at, BLOCK_SIZE));
    }
    if (error == ESP_OK) return value_of_bytes(js, bytes, length);
    js_free(js, bytes);
    return done_or_fail(js, error, "Reading the slot");
}

static JSValue prepare(JSContext *js, const arg_t *args) {
    if (recovery_is_on_trial()) return fail_on_trial(js);
    // After `activate`, the entry that the bootloader would follow is the spare slot's. A failure must not
    // bar updates, and is safe: the bootloader passes over an image that is half written.
    if (esp_ota_get_boot_partition() != running_slot()) esp_ota_mark_app_invalid_rollback();
    // This reports ESP_FAIL when there is no entry to erase.
    const esp_err_t error = esp_ota_invalidate_inactive_ota_data_slot();
    recovery_forget_trial();
    return done_or_fail(js, error == ESP_FAIL ? ESP_OK : error, "Preparing the slot");
}

static JSValue erase_blocks(JSContext *js, const arg_t *args) {
    const int64_t offset = args[0].number, length = args[1].number;
    if (recovery_is_on_trial()) return fail_on_trial(js);
    if (!fits(offset, length)) return fail_range(js);
    if (offset % BLOCK_SIZE || length % BLOCK_SIZE)
        return fail(js, "invalid", "Flash is erased in blocks of 4 KB.");
    if (length == 0) return JS_UNDEFINED;
    // The driver itself erases 64 KB at a time where the range allows.
    return done_or_fail(js, esp_partition_erase_range(spare_slot(), offset, length), "Erasing the slot");
}

static JSValue write_bytes(JSContext *js, const arg_t *args) {
    if (recovery_is_on_trial()) return fail_on_trial(js);
    if (!fits(args[0].number, args[1].length)) return fail_range(js);
    const esp_partition_t *slot = spare_slot();
    // From the stack, since the driver programs bytes in PSRAM only 32 at a time.
    uint8_t block[BLOCK_SIZE];
    esp_err_t error = ESP_OK;
    for (size_t at = 0; at < args[1].length && error == ESP_OK; at += sizeof block) {
        const size_t length = MIN(args[1].length - at, sizeof block);
        error =
            esp_partition_write(slot, args[0].number + at, memcpy(block, args[1].bytes + at, length), length);
    }
    return done_or_fail(js, error, "Writing the slot");
}

static JSValue verify(JSContext *js, const arg_t *args) {
    char digest[SHA256_HEX_SIZE];
    return image_verify(spare_slot(), digest) ? JS_NewString(js, digest) : fail_image(js);
}

static JSValue activate(JSContext *js, const arg_t *args) {
    char digest[SHA256_HEX_SIZE];
    if (recovery_is_on_trial()) return fail_on_trial(js);
    if (!image_verify(spare_slot(), digest)) return fail_image(js);
    return done_or_fail(js, recovery_begin_trial(digest), "Selecting the slot");
}

static JSValue confirm(JSContext *js, const arg_t *args) {
    return done_or_fail(js, recovery_confirm(), "Confirming the image");
}

const call_t slots_calls[] = {
    {"read", "snn", read_slot},    {"prepare", "", prepare},
    {"erase", "nn", erase_blocks}, {"write", "nb", write_bytes},
    {"verify", "", verify},        {"activate", "", activate},
    {"confirm", "", confirm},      {0},
};
