#pragma once

/** Starts the server of that `ServerName`, once. A failure is logged, as the console must go on working. */
void server_start(const char *name);
