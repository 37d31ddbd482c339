/** The Wi-Fi station. Its state lives on the SDK's event task, to which these calls post. */
#pragma once

#include "esp_netif.h"
#include "esp_wifi.h"

esp_netif_t *wifi_start(const char *hostname);
esp_err_t wifi_join(const wifi_config_t *config);
esp_err_t wifi_scan(void);
bool wifi_is_up(void);
