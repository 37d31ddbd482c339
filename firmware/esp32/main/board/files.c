/** `Host.files`. */
#include "contract.h"
#include "esp_spiffs.h"
#include "hex.h"
#include "mbedtls/sha256.h"
#include "script/bridge.h"
#include "script/values.h"
#include "storage.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

typedef char path_t[sizeof MOUNT_POINT "/" + MAX_PATH_BYTES];

/** Throws what errno says. */
static JSValue fail_at(JSContext *js, const char *name) {
    switch (errno) {
    case ENODEV:
        return fail(js, "io", "Storage is not mounted.");
    case ENAMETOOLONG:
        return fail(js, "invalid", "A path has 1 to %d bytes, and no leading slash.", MAX_PATH_BYTES);
    case ENOENT:
        return fail(js, "not-found", "There is no file %s.", name);
    case EEXIST:
        return fail(js, "exists", "There is already a file %s.", name);
    case ENOSPC:
        return fail(js, "full", "The flash is full.");
    default:
        return fail(js, "io", "The file %s cannot be used (error %d).", name, errno);
    }
}

/** Like the calls after it, this sets errno when it fails. */
static bool resolve(const arg_t *name, path_t path) {
    const bool is_valid = name->length > 0 && name->length <= MAX_PATH_BYTES && name->text[0] != '/';
    errno = is_valid ? ENODEV : ENAMETOOLONG;
    snprintf(path, sizeof(path_t), MOUNT_POINT "/%s", name->text);
    return is_valid && storage_is_mounted();
}

/** Gives -1, or a file with `available` bytes from the offset on, `limit` at most. */
static int open_range(const arg_t *name, int64_t offset, int64_t limit, size_t *available) {
    path_t path;
    const int file = resolve(name, path) ? open(path, O_RDONLY) : -1;
    if (file < 0) return -1;
    struct stat status;
    if (fstat(file, &status) == 0) {
        *available = MAX(0, MIN(limit, (int64_t)status.st_size - offset));
        if (*available == 0 || lseek(file, offset, SEEK_SET) == offset) return file;
    }
    close(file);
    errno = EIO;
    return -1;
}

static bool read_exactly(int file, uint8_t *bytes, size_t length) {
    return length == 0 || read(file, bytes, length) == (ssize_t)length;
}

static JSValue fail_to_read(JSContext *js, const char *name) {
    return fail(js, "io", "The file %s is damaged.", name);
}

static void list_file(const char *name, uint32_t size, void *files) {
    // The SDK's calls reach no other names.
    if (name[0] != '/') return;
    cJSON *file = cJSON_CreateObject();
    cJSON_AddStringToObject(file, "path", name + 1);
    cJSON_AddNumberToObject(file, "size", size);
    cJSON_AddItemToArray(files, file);
}

static JSValue list_files(JSContext *js, const arg_t *args) {
    cJSON *files = cJSON_CreateArray();
    if (storage_list(list_file, files)) return value_of_json(js, files);
    cJSON_Delete(files);
    return fail(js, "io", "Storage cannot be read.");
}

static JSValue read_file(JSContext *js, const arg_t *args) {
    size_t length;
    const int file = open_range(&args[0], args[1].number, args[2].number, &length);
    if (file < 0) return fail_at(js, args[0].text);
    uint8_t *bytes = js_malloc(js, length + 1);
    const bool is_read = bytes && read_exactly(file, bytes, length);
    close(file);
    if (!bytes) return JS_EXCEPTION;
    if (is_read) return value_of_bytes(js, bytes, length);
    js_free(js, bytes);
    return fail_to_read(js, args[0].text);
}

static JSValue hash_file(JSContext *js, const arg_t *args) {
    size_t left;
    const int file = open_range(&args[0], 0, args[1].number, &left);
    if (file < 0) return fail_at(js, args[0].text);
    uint8_t piece[2048], digest[SHA256_BYTES];
    mbedtls_sha256_context hash;
    mbedtls_sha256_init(&hash);
    bool ok = mbedtls_sha256_starts(&hash, 0) == 0;
    while (ok && left > 0) {
        const size_t length = MIN(left, sizeof piece);
        ok = read_exactly(file, piece, length) && mbedtls_sha256_update(&hash, piece, length) == 0;
        left -= length;
    }
    ok = ok && mbedtls_sha256_finish(&hash, digest) == 0;
    mbedtls_sha256_free(&hash);
    close(file);
    return ok ? value_of_digest(js, digest) : fail_to_read(js, args[0].text);
}

static JSValue append_file(JSContext *js, const arg_t *args) {
    path_t path;
    const int file = resolve(&args[0], path) ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0666) : -1;
    if (file < 0) return fail_at(js, args[0].text);
    int error = 0;
    // From the stack, since the flash driver programs bytes in PSRAM only 32 at a time.
    uint8_t piece[4096];
    for (size_t at = 0; at < args[1].length && !error; at += sizeof piece) {
        const size_t length = MIN(args[1].length - at, sizeof piece);
        errno = EIO;
        if (write(file, memcpy(piece, args[1].bytes + at, length), length) != (ssize_t)length) error = errno;
    }
    // Closing writes what SPIFFS has cached, so it too can find the flash full.
    if (close(file) != 0 && !error) error = errno;
    errno = error;
    return error ? fail_at(js, args[0].text) : JS_UNDEFINED;
}

static JSValue rename_file(JSContext *js, const arg_t *args) {
    path_t from, to;
    if (resolve(&args[0], from) && resolve(&args[1], to) && rename(from, to) == 0) return JS_UNDEFINED;
    // The SDK reports SPIFFS_ERR_CONFLICTING_NAME as EIO.
    struct stat status;
    if (errno == EIO) errno = stat(to, &status) == 0 ? EEXIST : EIO;
    return fail_at(js, args[errno == EEXIST ? 1 : 0].text);
}

static JSValue remove_file(JSContext *js, const arg_t *args) {
    path_t path;
    return resolve(&args[0], path) && unlink(path) == 0 ? JS_UNDEFINED : fail_at(js, args[0].text);
}

static JSValue usage(JSContext *js, const arg_t *args) {
    size_t total = 0, used = 0;
    if (esp_spiffs_info(NULL, &total, &used) != ESP_OK) return fail(js, "io", "Storage is not mounted.");
    cJSON *figures = cJSON_CreateObject();
    cJSON_AddNumberToObject(figures, "totalBytes", total);
    cJSON_AddNumberToObject(figures, "usedBytes", used);
    return value_of_json(js, figures);
}

const call_t files_calls[] = {
    {"list", "", list_files},      {"read", "snn", read_file},
    {"append", "sb", append_file}, {"rename", "ss", rename_file},
    {"remove", "s", remove_file},  {"sha256", "sn", hash_file},
    {"usage", "", usage},          {0},
};
