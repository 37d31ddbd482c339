#pragma once

/** The base MAC, as 12 lower-case hex digits. */
const char *board_id(void);

/** What DHCP, mDNS and the certificate call the board. */
const char *board_hostname(void);
