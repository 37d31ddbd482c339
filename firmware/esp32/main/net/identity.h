#pragma once

/** The board's certificate and key in PEM, made at first use and then kept. NULL if that fails. */
const char *identity_load(void);
