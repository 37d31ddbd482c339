#include "check.h"
#include "logic/websocket.h"

#define LIMIT 70000

static const uint8_t MASK[] = {0x37, 0xFA, 0x21, 0x3D};
static uint8_t payload[LIMIT + 1], wire[sizeof payload + WS_MAX_HEADER_BYTES];

/** Feeds the bytes in random pieces, and writes down each result as `opcode:payload ` or `!code`. */
static const char *transcript(bool expects_mask, const uint8_t *bytes, size_t length) {
    static char text[1024];
    ws_reader_t reader = {.expects_mask = expects_mask, .max_message_bytes = 8};
    ws_result_t result = {0};
    char *end = text;
    *end = '\0';
    for (size_t at = 0; at < length && !result.violation;) {
        at += ws_read(&reader, bytes + at, 1 + random_below(length - at), &result);
        if (result.violation) end += sprintf(end, "!%d", result.violation);
        if (result.opcode) end += sprintf(end, "%d:", result.opcode);
        if (result.opcode) end = (char *)memcpy(end, result.payload, result.length) + result.length;
        if (result.opcode) end += sprintf(end, " ");
        if (result.opcode < WS_CLOSE) free(result.payload);
    }
    ws_reader_free(&reader);
    return text;
}

/** RFC 6455, section 5.7. */
static void the_examples_of_the_rfc_are_written(void) {
    CHECK(ws_write_frame(wire, WS_TEXT, BYTES("Hello"), MASK) == 11);
    CHECK(memcmp(wire, "\x81\x85\x37\xFA\x21\x3D\x7F\x9F\x4D\x51\x58", 11) == 0);
    CHECK(ws_write_frame(wire, WS_BINARY, payload, 256, NULL) == 260);
    CHECK(memcmp(wire, "\x82\x7E\x01\x00", 4) == 0);
    CHECK(ws_write_frame(wire, WS_BINARY, payload, 65536, NULL) == 65546);
    CHECK(memcmp(wire, "\x82\x7F\0\0\0\0\0\x01\0\0", 10) == 0);
}

static void the_examples_of_the_rfc_are_read(void) {
    CHECK_TEXT(transcript(false, BYTES("\x81\x05Hello")), "1:Hello ");
    CHECK_TEXT(transcript(true, BYTES("\x8A\x85\x37\xFA\x21\x3D\x7F\x9F\x4D\x51\x58")), "10:Hello ");
    CHECK_TEXT(transcript(false, BYTES("\x01\x03Hel\x80\x02lo")), "1:Hello ");
}

static void a_ping_may_come_inside_a_split_character(void) {
    CHECK_TEXT(transcript(false, BYTES("\x01\x01\xC3\x89\x01p\x80\x01\xA9\x82\x00")), "9:p 1:é 2: ");
}

static void each_violation_gets_its_code(void) {
    CHECK_TEXT(transcript(true, BYTES("\x81\x01x")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\x81\x80mask")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\xC1\x00")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\x83\x00")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\x8B\x00")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\x09\x00")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\x89\x7E\x00\x7E")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\x80\x00")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\x01\x00\x81\x00")), "!1002");
    CHECK_TEXT(transcript(false, BYTES("\x81\x01\xFF")), "!1007");
}

static void a_message_past_the_limit_is_refused_at_its_header(void) {
    CHECK_TEXT(transcript(false, BYTES("\x02\x05Hello\x80\x03!!!")), "2:Hello!!! ");
    CHECK_TEXT(transcript(false, BYTES("\x02\x05Hello\x80\x04")), "!1009");
    CHECK_TEXT(transcript(false, BYTES("\x82\x7F\0\0\0\x01\0\0\0\x01")), "!1009");
}

static void frames_of_every_length_form_survive_any_cutting(void) {
    const size_t lengths[] = {0, 1, 125, 126, 127, 65535, 65536, LIMIT};
    for (size_t at = 0; at < LIMIT; at++) payload[at] = random_below(256);
    for (int round = 0; round < 64; round++) {
        const size_t length = lengths[round % 8];
        const bool is_masked = round / 8 % 2;
        const size_t size = ws_write_frame(wire, WS_BINARY, payload, length, is_masked ? MASK : NULL);
        ws_reader_t reader = {.expects_mask = is_masked, .max_message_bytes = LIMIT};
        ws_result_t result = {0};
        for (size_t at = 0; at < size;)
            at += ws_read(&reader, wire + at, 1 + random_below(size - at), &result);
        CHECK(result.opcode == WS_BINARY && result.length == length);
        CHECK(memcmp(result.payload, payload, length) == 0);
        free(result.payload);
    }
}

static void noise_reads_the_same_however_it_is_cut(void) {
    for (int round = 0; round < 20000; round++) {
        uint8_t noise[24];
        for (size_t at = 0; at < sizeof noise; at++)
            noise[at] = random_below(11) | (random_below(3) ? 0 : 0x80);
        char first[1024];
        strcpy(first, transcript(round % 2, noise, sizeof noise));
        CHECK_TEXT(transcript(round % 2, noise, sizeof noise), first);
    }
}

int main(void) {
    RUN(the_examples_of_the_rfc_are_written);
    RUN(the_examples_of_the_rfc_are_read);
    RUN(a_ping_may_come_inside_a_split_character);
    RUN(each_violation_gets_its_code);
    RUN(a_message_past_the_limit_is_refused_at_its_header);
    RUN(frames_of_every_length_form_survive_any_cutting);
    RUN(noise_reads_the_same_however_it_is_cut);
}
