#include "wifi.h"

#include "board/clock.h"
#include "esp_event.h"
#include "esp_log.h"
#include "esp_netif_sntp.h"
#include "esp_timer.h"
#include "events.h"
#include <sys/param.h>

#define FIRST_RETRY_MS 1000
#define LONGEST_RETRY_MS 30000
/** For joining and getting an address, and for anything else that the driver might never finish. */
#define STEP_TIMEOUT_MS 20000
#define LEAVE_TIMEOUT_MS 1000
#define POST_WAIT_MS 200
#define MAX_ACCESS_POINTS 30

static ESP_EVENT_DEFINE_BASE(COMMAND);
enum { JOIN, SCAN, TIME_UP };

/** The driver does one thing at a time. RESTING is between attempts, and LEAVING between networks. */
static _Atomic enum { RESTING, JOINING, UP, LEAVING } state;
static wifi_config_t wanted;
static bool is_scan_wanted, is_scanning;
static int64_t scan_deadline_ms;
static int retry_ms = FIRST_RETRY_MS;
static esp_timer_handle_t timer;

static const char TAG[] = "network";

static void set_timer(int ms) {
    esp_timer_stop(timer);
    esp_timer_start_once(timer, ms * 1000LL);
}

static void report_scan(void) {
    cJSON *fields = event_fields("network-scan"), *list = cJSON_AddArrayToObject(fields, "accessPoints");
    wifi_ap_record_t found;
    for (int count = 0; count < MAX_ACCESS_POINTS && esp_wifi_scan_get_ap_record(&found) == ESP_OK; count++) {
        cJSON *point = cJSON_CreateObject();
        cJSON_AddStringToObject(point, "ssid", (const char *)found.ssid);
        cJSON_AddNumberToObject(point, "rssi", found.rssi);
        cJSON_AddNumberToObject(point, "channel", found.primary);
        cJSON_AddNumberToObject(point, "auth", found.authmode);
        cJSON_AddItemToArray(list, point);
    }
    esp_wifi_clear_ap_list();
    is_scanning = false;
    events_post((event_t){.fields = fields});
}

static void scan_if_wanted(void) {
    if (!is_scan_wanted || is_scanning || state == JOINING || state == LEAVING) return;
    is_scan_wanted = false;
    is_scanning = true;
    scan_deadline_ms = uptime_ms() + STEP_TIMEOUT_MS;
    if (esp_wifi_scan_start(NULL, false) != ESP_OK) report_scan();
}

static void rest_after_failure(const char *reason) {
    state = RESTING;
    set_timer(retry_ms);
    retry_ms = MIN(2 * retry_ms, LONGEST_RETRY_MS);
    cJSON *fields = event_fields("network-down");
    cJSON_AddStringToObject(fields, "reason", reason);
    events_post((event_t){.fields = fields});
}

static void attempt(void) {
    state = RESTING;
    if (!wanted.sta.ssid[0]) return;
    if (is_scanning) {
        set_timer(FIRST_RETRY_MS);
        return;
    }
    state = JOINING;
    set_timer(STEP_TIMEOUT_MS);
    esp_err_t error = esp_wifi_set_config(WIFI_IF_STA, &wanted);
    if (error == ESP_OK) error = esp_wifi_connect();
    if (error != ESP_OK) rest_after_failure(error == ESP_ERR_WIFI_PASSWORD ? "wrong-password" : "lost");
}

static const char *explain(int reason) {
    switch (reason) {
    case WIFI_REASON_AUTH_FAIL:
    case WIFI_REASON_4WAY_HANDSHAKE_TIMEOUT:
    case WIFI_REASON_HANDSHAKE_TIMEOUT:
    case WIFI_REASON_NO_AP_FOUND_W_COMPATIBLE_SECURITY:
    case WIFI_REASON_NO_AP_FOUND_IN_AUTHMODE_THRESHOLD:
        return "wrong-password";
    case WIFI_REASON_NO_AP_FOUND:
        return "not-found";
    default:
        return "lost";
    }
}

static void on_command(int32_t command, const void *data) {
    if (command == SCAN) {
        is_scan_wanted = true;
    } else if (command == JOIN) {
        wanted = *(const wifi_config_t *)data;
        retry_ms = FIRST_RETRY_MS;
        if (state == RESTING) {
            attempt();
        } else {
            // The old network's end is not reported, as it would pass for a failure of the new one.
            state = LEAVING;
            set_timer(LEAVE_TIMEOUT_MS);
            esp_wifi_disconnect();
        }
    } else if (esp_timer_is_active(timer) || state == UP) {
        // The timer rang for a step that has since ended.
    } else if (state == JOINING) {
        esp_wifi_disconnect();
        rest_after_failure("lost");
    } else {
        attempt();
    }
}

static void on_disconnected(int reason) {
    if (state == LEAVING) {
        attempt();
    } else if (state != RESTING) {
        ESP_LOGW(TAG, "Wi-Fi is down (reason %d).", reason);
        rest_after_failure(state == UP ? "lost" : explain(reason));
    }
}

static void on_address(void) {
    if (state != JOINING) return;
    state = UP;
    retry_ms = FIRST_RETRY_MS;
    esp_timer_stop(timer);
    esp_netif_sntp_start();
    events_post((event_t){.fields = event_fields("network-up")});
}

static void on_event(void *unused, esp_event_base_t base, int32_t id, void *data) {
    // Joining waits for a scan, and the driver does not promise to end one that a disconnection cuts short.
    if (is_scanning && uptime_ms() >= scan_deadline_ms) report_scan();
    if (base == COMMAND) {
        on_command(id, data);
    } else if (base == WIFI_EVENT && id == WIFI_EVENT_STA_DISCONNECTED) {
        on_disconnected(((const wifi_event_sta_disconnected_t *)data)->reason);
    } else if (base == WIFI_EVENT && id == WIFI_EVENT_SCAN_DONE && is_scanning) {
        report_scan();
    } else if (base == IP_EVENT && id == IP_EVENT_STA_GOT_IP) {
        on_address();
    } else if (base == IP_EVENT && id == IP_EVENT_STA_LOST_IP && state == UP) {
        // The lease ran out while the radio stayed joined.
        esp_wifi_disconnect();
    }
    scan_if_wanted();
}

static void on_timer(void *unused) {
    // This task must not wait, and a lost ring would end the retries for good.
    if (esp_event_post(COMMAND, TIME_UP, NULL, 0, 0) != ESP_OK)
        esp_timer_start_once(timer, POST_WAIT_MS * 1000);
}

esp_netif_t *wifi_start(const char *hostname) {
    esp_netif_t *interface = esp_netif_create_default_wifi_sta();
    ESP_ERROR_CHECK(esp_netif_set_hostname(interface, hostname));
    ESP_ERROR_CHECK(
        esp_timer_create(&(esp_timer_create_args_t){.callback = on_timer, .name = "wifi"}, &timer));
    const wifi_init_config_t config = WIFI_INIT_CONFIG_DEFAULT();
    ESP_ERROR_CHECK(esp_wifi_init(&config));
    const esp_event_base_t bases[] = {COMMAND, WIFI_EVENT, IP_EVENT};
    for (size_t at = 0; at < sizeof bases / sizeof *bases; at++) {
        ESP_ERROR_CHECK(esp_event_handler_register(bases[at], ESP_EVENT_ANY_ID, on_event, NULL));
    }
    ESP_ERROR_CHECK(esp_wifi_set_mode(WIFI_MODE_STA));
    ESP_ERROR_CHECK(esp_wifi_start());
    // A dozing radio answers up to 300 ms late, and misses mDNS queries.
    ESP_ERROR_CHECK(esp_wifi_set_ps(WIFI_PS_NONE));
    return interface;
}

/** These wait only briefly, as the event task may itself be waiting for the script's. */
esp_err_t wifi_join(const wifi_config_t *config) {
    return esp_event_post(COMMAND, JOIN, config, sizeof *config, pdMS_TO_TICKS(POST_WAIT_MS));
}

esp_err_t wifi_scan(void) {
    return esp_event_post(COMMAND, SCAN, NULL, 0, pdMS_TO_TICKS(POST_WAIT_MS));
}

bool wifi_is_up(void) {
    return state == UP;
}
