#include "recovery.h"

#include "clock.h"
#include "contract.h"
#include "crash_report.h"
#include "esp_log.h"
#include "esp_ota_ops.h"
#include "esp_system.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"
#include "images.h"
#include "json_text.h"
#include "records.h"

/** After this long, earlier crashes no longer count as "in a row". */
#define STABLE_AFTER_MS 60000
/** Spares the flash of a board that can only crash. */
#define STRANDED_PAUSE_MS 20000
#define PRINT_CRASH_MS 200

/** The image being tried: {sha256, slot, expired}. The bootloader itself does not say why it went back. */
#define TRIAL_RECORD "trial"
#define ROLLBACK_RECORD "rollback"
#define CRASHES_RECORD "crashes"

static const char TAG[] = "recovery";
static last_reset_t last_reset;
static boot_plan_t plan;
static bool is_on_trial;

static void save_rollback(const char *digest, const char *cause, const char *detail) {
    cJSON *rollback = cJSON_CreateObject();
    cJSON_AddStringToObject(rollback, "sha256", digest);
    cJSON_AddStringToObject(rollback, "cause", cause);
    cJSON_AddStringToObject(rollback, "detail", detail ? detail : json_text(last_reset.crash, "summary"));
    ESP_LOGW(TAG, "Rolled back: %s", json_text(rollback, "detail"));
    record_save(ROLLBACK_RECORD, rollback);
}

static void try_other_slot(void) {
    if (image_is_ours(spare_slot()) && esp_ota_mark_app_invalid_rollback() == ESP_OK) {
        save_rollback(running_image_digest(), "crash", NULL);
        record_erase(CRASHES_RECORD);
        crash_report_keep(json_text(last_reset.crash, "summary"), json_text(last_reset.crash, "stack"),
                          false);
        esp_restart();
    }
    ESP_LOGE(TAG, "The firmware keeps crashing, and the other slot holds none to go back to.");
    vTaskDelay(pdMS_TO_TICKS(STRANDED_PAUSE_MS));
}

bool recovery_start(void) {
    esp_ota_img_states_t state;
    is_on_trial =
        esp_ota_get_state_partition(running_slot(), &state) == ESP_OK && state == ESP_OTA_IMG_PENDING_VERIFY;
    last_reset = crash_report_take();

    cJSON *trial = record_load(TRIAL_RECORD), *crashes = record_load(CRASHES_RECORD);
    plan = plan_boot((last_boot_t){
        .ending = last_reset.ending,
        .crashes = crashes ? crashes->valueint : 0,
        .trial_failed =
            trial && cJSON_GetNumberValue(cJSON_GetObjectItem(trial, "slot")) != running_slot()->address,
        .trial_expired = cJSON_HasObjectItem(trial, "expired"),
    });
    if (plan.rollback_cause)
        save_rollback(json_text(trial, "sha256"), plan.rollback_cause, plan.rollback_detail);
    if (!is_on_trial) record_erase(TRIAL_RECORD);
    cJSON_Delete(trial);
    cJSON_Delete(crashes);

    if (plan.crashes > 0) {
        record_save(CRASHES_RECORD, cJSON_CreateNumber(plan.crashes));
    } else {
        record_erase(CRASHES_RECORD);
    }
    if (plan.try_other_slot) try_other_slot();
    ESP_LOGI(TAG, "Reset: %s%s%s", last_reset.reason, is_on_trial ? ", on trial" : "",
             plan.management_only ? ", safe mode" : "");
    return plan.management_only;
}

bool recovery_may_continue(void) {
    if (plan.crashes > 0 && !plan.management_only && uptime_ms() > STABLE_AFTER_MS) {
        plan.crashes = 0;
        record_erase(CRASHES_RECORD);
    }
    if (!is_on_trial || uptime_ms() < TRIAL_MS) return true;
    // At any reset, the bootloader gives up an image that is still unconfirmed.
    cJSON *trial = record_load(TRIAL_RECORD);
    if (trial) {
        cJSON_AddTrueToObject(trial, "expired");
        record_save(TRIAL_RECORD, trial);
    }
    return false;
}

cJSON *recovery_report(void) {
    cJSON *report = cJSON_CreateObject(), *rollback = record_load(ROLLBACK_RECORD);
    cJSON_AddStringToObject(report, "imageSha256", running_image_digest());
    cJSON_AddBoolToObject(report, "onTrial", is_on_trial);
    cJSON_AddItemToObject(report, "rollback", rollback ? rollback : cJSON_CreateNull());
    cJSON_AddStringToObject(report, "resetReason", last_reset.reason);
    cJSON_AddItemToObject(report, "crash",
                          last_reset.crash ? cJSON_Duplicate(last_reset.crash, true) : cJSON_CreateNull());
    return report;
}

bool recovery_is_on_trial(void) {
    return is_on_trial;
}

esp_err_t recovery_begin_trial(const char *digest) {
    cJSON *trial = cJSON_CreateObject();
    cJSON_AddStringToObject(trial, "sha256", digest);
    cJSON_AddNumberToObject(trial, "slot", spare_slot()->address);
    // A full NVS costs the reason for a rollback. It must not cost the update that might mend it.
    record_save(TRIAL_RECORD, trial);
    const esp_err_t error = esp_ota_set_boot_partition(spare_slot());
    if (error != ESP_OK) record_erase(TRIAL_RECORD);
    return error;
}

esp_err_t recovery_confirm(void) {
    if (!is_on_trial) return ESP_OK;
    const esp_err_t error = esp_ota_mark_app_valid_cancel_rollback();
    if (error != ESP_OK) return error;
    is_on_trial = false;
    record_erase(TRIAL_RECORD);
    return ESP_OK;
}

void recovery_forget_trial(void) {
    record_erase(TRIAL_RECORD);
    record_erase(ROLLBACK_RECORD);
}

_Noreturn void recovery_crash(const char *summary, const char *stack, bool is_runaway) {
    ESP_LOGE("script", "%s %s", summary, stack);
    vTaskDelay(pdMS_TO_TICKS(PRINT_CRASH_MS));
    // Unrecorded, a restart would pass for a planned one. A panic is counted without NVS's help.
    if (!crash_report_keep(summary, stack, is_runaway)) esp_system_abort(summary);
    esp_restart();
}
