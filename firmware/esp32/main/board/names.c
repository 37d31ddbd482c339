#include "names.h"

#include "esp_err.h"
#include "esp_mac.h"
#include "hex.h"
#include <stdio.h>

const char *board_id(void) {
    static char id[13];
    if (!id[0]) {
        uint8_t mac[8];
        ESP_ERROR_CHECK(esp_efuse_mac_get_default(mac));
        write_hex(id, mac, 6);
    }
    return id;
}

const char *board_hostname(void) {
    static char hostname[24];
    if (!hostname[0]) snprintf(hostname, sizeof hostname, "mimiclaw-%s", board_id());
    return hostname;
}
