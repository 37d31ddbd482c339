#include "identity.h"

#include "board/names.h"
#include "board/random.h"
#include "board/records.h"
#include "mbedtls/pk.h"
#include "mbedtls/sha256.h"
#include "mbedtls/x509_crt.h"
#include <stdio.h>
#include <string.h>

#define IDENTITY_RECORD "identity"
#define PEM_BYTES 1536

static bool write_certificate(mbedtls_pk_context *key, char *pem, size_t size) {
    char name[32];
    snprintf(name, sizeof name, "CN=%s", board_hostname());
    mbedtls_x509write_cert certificate;
    mbedtls_x509write_crt_init(&certificate);
    mbedtls_x509write_crt_set_md_alg(&certificate, MBEDTLS_MD_SHA256);
    mbedtls_x509write_crt_set_subject_key(&certificate, key);
    mbedtls_x509write_crt_set_issuer_key(&certificate, key);
    // The app pins the certificate, and the board may have no clock. RFC 5280 gives this end for "never".
    const bool is_written =
        mbedtls_x509write_crt_set_validity(&certificate, "20250101000000", "99991231235959") == 0 &&
        mbedtls_x509write_crt_set_serial_raw(&certificate, (unsigned char[]){1}, 1) == 0 &&
        mbedtls_x509write_crt_set_subject_name(&certificate, name) == 0 &&
        mbedtls_x509write_crt_set_issuer_name(&certificate, name) == 0 &&
        mbedtls_x509write_crt_pem(&certificate, (unsigned char *)pem, size, random_fill, NULL) == 0;
    mbedtls_x509write_crt_free(&certificate);
    return is_written;
}

static bool create(char pem[PEM_BYTES]) {
    mbedtls_pk_context key;
    mbedtls_pk_init(&key);
    const bool is_created =
        mbedtls_pk_setup(&key, mbedtls_pk_info_from_type(MBEDTLS_PK_ECKEY)) == 0 &&
        mbedtls_ecp_gen_key(MBEDTLS_ECP_DP_SECP256R1, mbedtls_pk_ec(key), random_fill, NULL) == 0 &&
        write_certificate(&key, pem, PEM_BYTES) &&
        mbedtls_pk_write_key_pem(&key, (unsigned char *)pem + strlen(pem), PEM_BYTES - strlen(pem)) == 0;
    mbedtls_pk_free(&key);
    return is_created;
}

const char *identity_load(void) {
    static cJSON *record;
    if (!record) record = record_load(IDENTITY_RECORD);
    if (!record) {
        // One that could not be kept is not used: an app would pin it, and distrust the board after a reboot.
        char pem[PEM_BYTES];
        if (create(pem) && record_save(IDENTITY_RECORD, cJSON_CreateString(pem)))
            record = cJSON_CreateString(pem);
    }
    return cJSON_GetStringValue(record);
}

bool identity_fingerprint(char hex[SHA256_HEX_SIZE]) {
    uint8_t digest[SHA256_BYTES];
    const char *pem = identity_load();
    mbedtls_x509_crt certificate;
    mbedtls_x509_crt_init(&certificate);
    const bool is_hashed = pem &&
                           mbedtls_x509_crt_parse(&certificate, (const uint8_t *)pem, strlen(pem) + 1) == 0 &&
                           mbedtls_sha256(certificate.raw.p, certificate.raw.len, digest, 0) == 0;
    mbedtls_x509_crt_free(&certificate);
    if (is_hashed) write_hex(hex, digest, sizeof digest);
    return is_hashed;
}
