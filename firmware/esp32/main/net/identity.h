#pragma once

#include "hex.h"
#include <stdbool.h>

/** The board's certificate and key in PEM, made at first use and then kept. NULL if that fails. */
const char *identity_load(void);

/** The SHA-256 of the certificate's DER form, which is what the app pins. */
bool identity_fingerprint(char hex[SHA256_HEX_SIZE]);
