/** `Host.utf8` and `Host.codec`. */
#include "bridge.h"
#include "hex.h"
#include "mbedtls/base64.h"
#include "mbedtls/sha256.h"
#include "miniz.h"
#include "values.h"
#include <string.h>

#define MAX_INFLATED_BYTES (1024 * 1024)

static JSValue encode(JSContext *js, const arg_t *args) {
    return JS_NewUint8ArrayCopy(js, args[0].bytes, args[0].length);
}

static JSValue decode(JSContext *js, const arg_t *args) {
    return value_of_text(js, args[0].text, args[0].length);
}

const call_t utf8_calls[] = {{"encode", "t", encode}, {"decode", "b", decode}, {0}};

static JSValue to_base64(JSContext *js, const arg_t *args) {
    size_t length = (args[0].length + 2) / 3 * 4;
    uint8_t *text = js_malloc(js, length + 1);
    if (!text) return JS_EXCEPTION;
    mbedtls_base64_encode(text, length + 1, &length, args[0].bytes, args[0].length);
    const JSValue value = JS_NewStringLen(js, (const char *)text, length);
    js_free(js, text);
    return value;
}

static JSValue from_base64(JSContext *js, const arg_t *args) {
    size_t length = args[0].length / 4 * 3;
    uint8_t *bytes = js_malloc(js, length + 1);
    if (!bytes) return JS_EXCEPTION;
    // Mbed TLS would skip line ends.
    if (args[0].length % 4 == 0 && !strpbrk(args[0].text, " \r\n") &&
        mbedtls_base64_decode(bytes, length, &length, args[0].bytes, args[0].length) == 0) {
        return value_of_bytes(js, bytes, length);
    }
    js_free(js, bytes);
    return fail(js, "invalid", "The text is not Base64.");
}

/** The inflater is the one in the chip's ROM. Its state takes 11 KB, too much for the stack. */
static bool inflate_exactly(tinfl_decompressor *state, const arg_t *input, uint8_t *output, size_t length) {
    size_t taken = input->length, given = length;
    tinfl_init(state);
    // Without HAS_MORE_INPUT, it would make up zeros for data that is cut short.
    const int flags = TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF | TINFL_FLAG_HAS_MORE_INPUT;
    return tinfl_decompress(state, input->bytes, &taken, output, output, &given, flags) ==
               TINFL_STATUS_DONE &&
           given == length;
}

static JSValue inflate_bytes(JSContext *js, const arg_t *args) {
    if (args[1].number > MAX_INFLATED_BYTES)
        return fail(js, "invalid", "That is too much to inflate at once.");
    const size_t length = args[1].number;
    tinfl_decompressor *state = js_malloc(js, sizeof *state);
    uint8_t *output = state ? js_malloc(js, length + 1) : NULL;
    const bool inflated = output && inflate_exactly(state, &args[0], output, length);
    js_free(js, state);
    if (!output) return JS_EXCEPTION;
    if (inflated) return value_of_bytes(js, output, length);
    js_free(js, output);
    return fail(js, "invalid", "The data does not inflate to %u bytes.", (unsigned)length);
}

static JSValue sha256(JSContext *js, const arg_t *args) {
    uint8_t digest[SHA256_BYTES];
    if (mbedtls_sha256(args[0].bytes, args[0].length, digest, 0) != 0)
        return fail(js, "io", "Hashing failed.");
    return value_of_digest(js, digest);
}

const call_t codec_calls[] = {
    {"toBase64", "b", to_base64},
    {"fromBase64", "s", from_base64},
    {"inflate", "bn", inflate_bytes},
    {"sha256", "b", sha256},
    {0},
};
