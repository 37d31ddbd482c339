#include "crash_report.h"

#include "esp_core_dump.h"
#include "esp_system.h"
#include "log.h"
#include "logic/utf8.h"
#include "records.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define CRASH_RECORD "crash"
/** NVS has 20 KB in all. */
#define SUMMARY_BYTES 256
#define STACK_BYTES 768

static void add_cut_text(cJSON *object, const char *name, const char *text, size_t limit) {
    char cut[STACK_BYTES + 1];
    snprintf(cut, sizeof cut, "%.*s", (int)utf8_cut(text, strlen(text), limit), text);
    cJSON_AddStringToObject(object, name, cut);
}

static cJSON *new_report(const char *summary, const char *stack) {
    cJSON *report = cJSON_CreateObject();
    add_cut_text(report, "summary", summary, SUMMARY_BYTES);
    add_cut_text(report, "stack", stack, STACK_BYTES);
    return report;
}

bool crash_report_keep(const char *summary, const char *stack, bool is_runaway) {
    cJSON *record = new_report(summary, stack);
    cJSON_AddBoolToObject(record, "runaway", is_runaway);
    return record_save(CRASH_RECORD, record);
}

static cJSON *take_core_dump(const char *fallback_summary) {
    // The SDK fills in only what it finds in the dump, and reports success either way.
    esp_core_dump_summary_t dump = {0};
    if (esp_core_dump_image_check() != ESP_OK || esp_core_dump_get_summary(&dump) != ESP_OK) {
        return new_report(fallback_summary, "");
    }
    char reason[160], summary[SUMMARY_BYTES], stack[STACK_BYTES] = "Backtrace:";
    if (esp_core_dump_get_panic_reason(reason, sizeof reason) != ESP_OK) {
        snprintf(reason, sizeof reason, "Exception %" PRIu32 " at address 0x%08" PRIx32,
                 dump.ex_info.exc_cause, dump.ex_info.exc_vaddr);
    }
    snprintf(summary, sizeof summary, "%s (task %.16s, PC 0x%08" PRIx32 ")", reason, dump.exc_task,
             dump.exc_pc);
    const size_t most = sizeof dump.exc_bt_info.bt / sizeof *dump.exc_bt_info.bt;
    for (size_t frame = 0; frame < most && frame < dump.exc_bt_info.depth; frame++) {
        const size_t length = strlen(stack);
        snprintf(stack + length, sizeof stack - length, " 0x%08" PRIx32, dump.exc_bt_info.bt[frame]);
    }
    // Or a later reset that writes no dump would be blamed on this one.
    esp_core_dump_image_erase();
    return new_report(summary, stack);
}

static last_reset_t from_hardware(void) {
    switch (esp_reset_reason()) {
    case ESP_RST_POWERON:
        return (last_reset_t){ENDED_BY_POWER, "power", NULL};
    case ESP_RST_BROWNOUT:
        return (last_reset_t){ENDED_BY_POWER, "brownout", NULL};
    case ESP_RST_SW:
        return (last_reset_t){ENDED_BY_RESTART, "software", NULL};
    case ESP_RST_USB:
        return (last_reset_t){ENDED_BY_RESTART, "usb", NULL};
    case ESP_RST_PANIC:
        return (last_reset_t){ENDED_BY_CRASH, "crash", take_core_dump("The firmware crashed.")};
    case ESP_RST_INT_WDT:
    case ESP_RST_TASK_WDT:
    case ESP_RST_WDT:
        return (last_reset_t){ENDED_BY_CRASH, "watchdog", take_core_dump("The firmware hung.")};
    default:
        return (last_reset_t){ENDED_BY_RESTART, "unknown", NULL};
    }
}

static last_reset_t take_report(void) {
    cJSON *crash = record_load(CRASH_RECORD);
    if (!crash) return from_hardware();
    record_erase(CRASH_RECORD);
    const bool is_runaway = cJSON_IsTrue(cJSON_GetObjectItem(crash, "runaway"));
    cJSON_DeleteItemFromObject(crash, "runaway");
    return (last_reset_t){ENDED_BY_CRASH, is_runaway ? "watchdog" : "crash", crash};
}

last_reset_t crash_report_take(void) {
    const last_reset_t reset = take_report();
    if (reset.crash) cJSON_AddItemToObject(reset.crash, "lines", log_lines_before_reset());
    return reset;
}
