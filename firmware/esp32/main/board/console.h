/** The console, on the chip's own USB socket and on the UART behind the other one. */
#pragma once

#include "chunks.h"

#define CONSOLE_TX_PIN 43
#define CONSOLE_RX_PIN 44

/** What has been typed at either socket, for the script's task to consume. */
extern chunks_t console_input;

void console_start(void);

/** Goes to both sockets, and never waits. */
void console_print_log(const char *line, size_t length);
bool console_has_output(void);
bool console_uart_is_receiving(void);
