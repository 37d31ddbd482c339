#include "network.h"

#include "board/clock.h"
#include "board/names.h"
#include "contract.h"
#include "esp_event.h"
#include "esp_log.h"
#include "esp_netif_sntp.h"
#include "mdns.h"
#include "script/bridge.h"
#include "script/values.h"
#include "wifi.h"
#include "workers.h"
#include <stdio.h>
#include <string.h>

#define MAX_TEXT_ITEMS 8

static const char TAG[] = "network";
static esp_netif_t *interface;

static void on_time(struct timeval *time) {
    clock_set(time->tv_sec * 1000LL + time->tv_usec / 1000);
}

void network_start(void) {
    ESP_ERROR_CHECK(esp_netif_init());
    ESP_ERROR_CHECK(esp_event_loop_create_default());
    workers_start();

    esp_sntp_config_t sntp = ESP_NETIF_SNTP_DEFAULT_CONFIG_MULTIPLE(
        2, ESP_SNTP_SERVER_LIST("pool.ntp.org", "time.cloudflare.com"));
    sntp.start = false;
    sntp.sync_cb = on_time;
    ESP_ERROR_CHECK(esp_netif_sntp_init(&sntp));

    interface = wifi_start(board_hostname());
    // mDNS follows the station's interface up and down by itself.
    ESP_ERROR_CHECK(mdns_init());
    ESP_ERROR_CHECK(mdns_hostname_set(board_hostname()));
}

static JSValue status(JSContext *js, const arg_t *args) {
    esp_netif_ip_info_t info = {0};
    int rssi = 0;
    const bool is_up = wifi_is_up();
    if (is_up) {
        esp_netif_get_ip_info(interface, &info);
        esp_wifi_sta_get_rssi(&rssi);
    }
    char address[16];
    snprintf(address, sizeof address, IPSTR, IP2STR(&info.ip));
    cJSON *result = cJSON_CreateObject();
    cJSON_AddBoolToObject(result, "connected", is_up);
    cJSON_AddStringToObject(result, "address", address);
    cJSON_AddNumberToObject(result, "rssi", rssi);
    return value_of_json(js, result);
}

static JSValue join(JSContext *js, const arg_t *args) {
    // Of several access points with the name, the strongest.
    wifi_config_t config = {.sta = {.scan_method = WIFI_ALL_CHANNEL_SCAN, .sae_pwe_h2e = WPA3_SAE_PWE_BOTH}};
    if (args[0].length > sizeof config.sta.ssid || args[1].length > sizeof config.sta.password) {
        return fail(js, "invalid", "A network's name has up to 32 bytes, and its password up to 64.");
    }
    memcpy(config.sta.ssid, args[0].text, args[0].length);
    memcpy(config.sta.password, args[1].text, args[1].length);
    // With a password, an open network of the same name is an impostor.
    config.sta.threshold.authmode = args[1].length > 0 ? WIFI_AUTH_WPA_PSK : WIFI_AUTH_OPEN;
    return done_or_fail(js, wifi_join(&config), "Joining the network");
}

static JSValue scan(JSContext *js, const arg_t *args) {
    return done_or_fail(js, wifi_scan(), "Scanning");
}

static JSValue advertise(JSContext *js, const arg_t *args) {
    cJSON *text = json_of_value(js, args[0].value);
    // Publishing no text in its place would hide the board from the app.
    if (!text) return fail(js, "invalid", "The service's text is not valid.");
    mdns_txt_item_t items[MAX_TEXT_ITEMS] = {0};
    size_t count = 0;
    for (const cJSON *item = text->child; item && count < MAX_TEXT_ITEMS; item = item->next) {
        if (item->string && cJSON_IsString(item))
            items[count++] = (mdns_txt_item_t){item->string, item->valuestring};
    }
    const esp_err_t error =
        mdns_service_exists(SERVICE_NAME, "_tcp", NULL)
            ? mdns_service_txt_set(SERVICE_NAME, "_tcp", items, count)
            : mdns_service_add(board_hostname(), SERVICE_NAME, "_tcp", MANAGEMENT_PORT, items, count);
    cJSON_Delete(text);
    // Not worth a crash: the board can still be reached by its address.
    if (error != ESP_OK) ESP_LOGE(TAG, "The service cannot be advertised: %s", esp_err_to_name(error));
    return JS_UNDEFINED;
}

const call_t network_calls[] = {
    {"status", "", status}, {"join", "ss", join}, {"scan", "", scan}, {"advertise", "v", advertise}, {0},
};
