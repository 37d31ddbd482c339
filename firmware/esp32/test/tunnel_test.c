#include "check.h"
#include "logic/tunnel.h"

typedef const char *(*opener_t)(const tunnel_io_t *, const char *, uint16_t);

static struct {
    const uint8_t *answer;
    size_t unread;
    char heard[1024];
    size_t heard_length;
} proxy;

static bool read_answer(void *unused, void *bytes, size_t length) {
    if (length > proxy.unread) return false;
    memcpy(bytes, proxy.answer, length);
    proxy.answer += length;
    proxy.unread -= length;
    return true;
}

static bool hear(void *unused, const void *bytes, size_t length) {
    memcpy(proxy.heard + proxy.heard_length, bytes, length);
    proxy.heard_length += length;
    return true;
}

static const char *outcome(opener_t open, const char *host, const uint8_t *answer, size_t length) {
    memset(&proxy, 0, sizeof proxy);
    proxy.answer = answer;
    proxy.unread = length;
    const char *failure = open(&(tunnel_io_t){read_answer, hear, NULL}, host, 443);
    return failure ? failure : "open";
}

static void connect_reads_the_answer_and_nothing_after_it(void) {
    CHECK_TEXT(outcome(tunnel_http, "a.test", BYTES("HTTP/1.0 200 OK\r\nVia: x\r\n\r\nTLS")), "open");
    CHECK_TEXT(proxy.heard, "CONNECT a.test:443 HTTP/1.1\r\nHost: a.test:443\r\n\r\n");
    CHECK(proxy.unread == 3);
}

static void socks_reads_each_kind_of_address_and_nothing_after_it(void) {
    CHECK_TEXT(outcome(tunnel_socks5, "a.test", BYTES("\5\0\5\0\0\1ipv4ppTLS")), "open");
    CHECK(proxy.unread == 3);
    CHECK(proxy.heard_length == 16 && memcmp(proxy.heard, "\5\1\0\5\1\0\3\6a.test\1\xBB", 16) == 0);
    CHECK_TEXT(outcome(tunnel_socks5, "a.test", BYTES("\5\0\5\0\0\4sixteen bytes...ppTLS")), "open");
    CHECK(proxy.unread == 3);
    CHECK_TEXT(outcome(tunnel_socks5, "a.test", BYTES("\5\0\5\0\0\3\4nameppTLS")), "open");
    CHECK(proxy.unread == 3);
}

static void each_failure_names_its_cause(void) {
    CHECK_TEXT(outcome(tunnel_http, "a", BYTES("HTTP/1.1 407 x\r\n\r\n")), "the proxy wants a password");
    CHECK_TEXT(outcome(tunnel_http, "a", BYTES("HTTP/1.1 502 x\r\n\r\n")),
               "the proxy refused the connection");
    CHECK_TEXT(outcome(tunnel_http, "a", BYTES("SSH-2.0-OpenSSH\r\n")), "the proxy does not speak HTTP");
    CHECK_TEXT(outcome(tunnel_http, "a", BYTES("HTTP/1.1 200 OK\r\n")), "the proxy did not answer");
    CHECK_TEXT(outcome(tunnel_socks5, "a", BYTES("\5\xFF")), "the proxy wants a password");
    CHECK_TEXT(outcome(tunnel_socks5, "a", BYTES("\5\0\5\5\0\1ipv4pp")), "the proxy refused the connection");
    CHECK_TEXT(outcome(tunnel_socks5, "a", BYTES("HTTP/1.1 400")), "the proxy does not speak SOCKS5");
}

static void the_longest_name_fits_and_a_longer_one_is_refused(void) {
    char host[257] = "";
    memset(host, 'h', 256);
    CHECK_TEXT(outcome(tunnel_http, host, BYTES("")), "the host's name is too long");
    CHECK_TEXT(outcome(tunnel_socks5, host, BYTES("")), "the host's name is too long");
    CHECK_TEXT(outcome(tunnel_http, host + 1, BYTES("HTTP/1.1 200\n\n")), "open");
    CHECK_TEXT(proxy.heard + proxy.heard_length - 8, ":443\r\n\r\n");
    CHECK_TEXT(outcome(tunnel_socks5, host + 1, BYTES("\5\0\5\0\0\1ipv4pp")), "open");
}

int main(void) {
    RUN(connect_reads_the_answer_and_nothing_after_it);
    RUN(socks_reads_each_kind_of_address_and_nothing_after_it);
    RUN(each_failure_names_its_cause);
    RUN(the_longest_name_fits_and_a_longer_one_is_refused);
}
