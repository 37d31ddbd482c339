#pragma once

/** Says goodbye on every socket, before a restart. */
void sockets_close_all(void);
