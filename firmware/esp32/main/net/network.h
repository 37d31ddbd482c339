#pragma once

/** Starts the radio, which joins nothing until the script names a network. */
void network_start(void);
