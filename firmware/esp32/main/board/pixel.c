#include "pixel.h"

#include "driver/rmt_tx.h"

/** Durations are in ticks of 0.1 µs. */
enum { TICKS_PER_SECOND = 10000000, SHORT = 3, LONG = 9, HALF_OF_LATCH = 1500 };
enum { BITS = 24, DIM_WHITE = 0x202020, CHANNEL_SYMBOLS = 48, WAIT_MS = 100 };

static esp_err_t transmit(rmt_channel_handle_t channel, rmt_encoder_handle_t encoder, uint32_t colour) {
    // The pin may have been held high, so the bits have the latching pause before them as well as after.
    const rmt_symbol_word_t latch = {.duration0 = HALF_OF_LATCH, .duration1 = HALF_OF_LATCH};
    rmt_symbol_word_t symbols[BITS + 2] = {[0] = latch, [BITS + 1] = latch};
    for (int bit = 0; bit < BITS; bit++) {
        const int high = (colour >> (BITS - 1 - bit)) & 1 ? LONG : SHORT;
        symbols[1 + bit] =
            (rmt_symbol_word_t){.level0 = 1, .duration0 = high, .duration1 = SHORT + LONG - high};
    }
    esp_err_t error = rmt_enable(channel);
    if (error != ESP_OK) return error;
    error = rmt_transmit(channel, encoder, symbols, sizeof symbols, &(rmt_transmit_config_t){0});
    if (error == ESP_OK) error = rmt_tx_wait_all_done(channel, WAIT_MS);
    rmt_disable(channel);
    return error;
}

esp_err_t pixel_send(int pin, bool is_lit) {
    const rmt_tx_channel_config_t config = {
        .gpio_num = pin,
        .clk_src = RMT_CLK_SRC_DEFAULT,
        .resolution_hz = TICKS_PER_SECOND,
        .mem_block_symbols = CHANNEL_SYMBOLS,
        .trans_queue_depth = 1,
    };
    rmt_channel_handle_t channel = NULL;
    rmt_encoder_handle_t encoder = NULL;
    esp_err_t error = rmt_new_tx_channel(&config, &channel);
    if (error == ESP_OK) error = rmt_new_copy_encoder(&(rmt_copy_encoder_config_t){}, &encoder);
    if (error == ESP_OK) error = transmit(channel, encoder, is_lit ? DIM_WHITE : 0);
    if (encoder) rmt_del_encoder(encoder);
    if (channel) rmt_del_channel(channel);
    return error;
}
