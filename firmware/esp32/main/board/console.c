#include "console.h"

#include "clock.h"
#include "driver/gpio.h"
#include "driver/uart.h"
#include "driver/usb_serial_jtag.h"
#include "events.h"
#include "freertos/semphr.h"
#include "freertos/task.h"
#include "script/bridge.h"
#include "tasks.h"
#include <sys/param.h>

#define PIECE_BYTES 1024
#define TASK_STACK_BYTES 4096
/** Neither driver has flow control: what does not fit this before the reader runs is lost. */
#define DRIVER_BUFFER_BYTES 8192
/** Of the UART's 128. At the SDK's 120, bytes are lost if its interrupt is held off for a millisecond. */
#define UART_INTERRUPT_AT_BYTES 32
#define UART_QUIET_MS 1000
#define QUEUE_LIMIT_BYTES (512 * 1024)
/** Log lines give way sooner, so that they cannot pile up behind the UART's 11 kB/s. */
#define LOG_LIMIT_BYTES (32 * 1024)
#define NOBODY_READING_MS 500

typedef struct {
    /** Waits for at least one byte. */
    int (*read)(uint8_t *bytes);
    bool (*write)(const uint8_t *bytes, size_t length);
    chunks_t output;
    SemaphoreHandle_t has_output;
} port_t;

static int usb_read(uint8_t *bytes) {
    return usb_serial_jtag_read_bytes(bytes, PIECE_BYTES, portMAX_DELAY);
}

static bool usb_write(const uint8_t *bytes, size_t length) {
    return usb_serial_jtag_write_bytes(bytes, length, pdMS_TO_TICKS(NOBODY_READING_MS)) > 0;
}

static _Atomic int64_t uart_quiet_at_ms;

static int uart_read(uint8_t *bytes) {
    // The driver waits for as many bytes as it is asked for.
    if (uart_read_bytes(UART_NUM_0, bytes, 1, portMAX_DELAY) != 1) return 0;
    uart_quiet_at_ms = uptime_ms() + UART_QUIET_MS;
    const int more = uart_read_bytes(UART_NUM_0, bytes + 1, PIECE_BYTES - 1, 0);
    return 1 + MAX(more, 0);
}

static bool uart_write(const uint8_t *bytes, size_t length) {
    return uart_write_bytes(UART_NUM_0, bytes, length) > 0;
}

chunks_t console_input;
static port_t usb = {.read = usb_read, .write = usb_write}, uart = {.read = uart_read, .write = uart_write};
/** Answers go only to the socket that was last typed at, so that the UART's pace does not hold back USB. */
static port_t *_Atomic last_typed_at;

static void read_port(void *argument) {
    port_t *port = argument;
    // USB fills its buffer in less time than a few TLS handshakes take turns.
    vTaskPrioritySet(NULL, uxTaskPriorityGet(NULL) + 1);
    for (;;) {
        uint8_t bytes[PIECE_BYTES];
        const int length = port->read(bytes);
        if (length <= 0) continue;
        last_typed_at = port;
        chunks_push(&console_input, chunk_copy(bytes, length), QUEUE_LIMIT_BYTES);
        events_raise(SIGNAL_CONSOLE);
    }
}

static bool write_chunk(const port_t *port, const chunk_t *chunk) {
    for (size_t at = 0; at < chunk->length; at += PIECE_BYTES) {
        if (!port->write(chunk->bytes + at, MIN(chunk->length - at, PIECE_BYTES))) return false;
    }
    return true;
}

static void write_port(void *argument) {
    port_t *port = argument;
    for (;;) {
        const chunk_t *chunk = chunks_first(&port->output);
        if (!chunk) {
            xSemaphoreTake(port->has_output, portMAX_DELAY);
        } else if (write_chunk(port, chunk)) {
            chunks_drop_first(&port->output);
        } else {
            chunks_drop_all(&port->output);
        }
    }
}

static void start_port(port_t *port) {
    port->has_output = xSemaphoreCreateBinary();
    configASSERT(port->has_output);
    start_background_task(read_port, port, "console_in", TASK_STACK_BYTES);
    start_background_task(write_port, port, "console_out", TASK_STACK_BYTES);
}

void console_start(void) {
    usb_serial_jtag_driver_config_t config = {
        .rx_buffer_size = DRIVER_BUFFER_BYTES,
        .tx_buffer_size = 2 * PIECE_BYTES,
    };
    ESP_ERROR_CHECK(usb_serial_jtag_driver_install(&config));
    // The UART keeps the 115200 baud that the bootloader gave it.
    ESP_ERROR_CHECK(uart_driver_install(UART_NUM_0, DRIVER_BUFFER_BYTES, 0, 0, NULL, ESP_INTR_FLAG_IRAM));
    ESP_ERROR_CHECK(uart_set_rx_full_threshold(UART_NUM_0, UART_INTERRUPT_AT_BYTES));
    // The last boot may have taken its pins, and only a power cut would give them back.
    ESP_ERROR_CHECK(
        uart_set_pin(UART_NUM_0, CONSOLE_TX_PIN, CONSOLE_RX_PIN, UART_PIN_NO_CHANGE, UART_PIN_NO_CHANGE));
    ESP_ERROR_CHECK(gpio_set_pull_mode(CONSOLE_RX_PIN, GPIO_PULLUP_ONLY));
    start_port(&usb);
    start_port(&uart);
}

static void print(port_t *port, const void *bytes, size_t length, size_t limit) {
    if (chunks_push(&port->output, chunk_copy(bytes, length), limit)) xSemaphoreGive(port->has_output);
}

void console_print_log(const char *line, size_t length) {
    print(&usb, line, length, LOG_LIMIT_BYTES);
    print(&uart, line, length, LOG_LIMIT_BYTES);
}

bool console_has_output(void) {
    return chunks_first(&usb.output) || chunks_first(&uart.output);
}

bool console_uart_is_receiving(void) {
    return uptime_ms() < uart_quiet_at_ms;
}

static JSValue write_bytes(JSContext *js, const arg_t *args) {
    const port_t *listener = last_typed_at;
    if (listener != &uart) print(&usb, args[0].bytes, args[0].length, QUEUE_LIMIT_BYTES);
    if (listener != &usb) print(&uart, args[0].bytes, args[0].length, QUEUE_LIMIT_BYTES);
    return JS_UNDEFINED;
}

const call_t console_calls[] = {{"write", "b", write_bytes}, {0}};
