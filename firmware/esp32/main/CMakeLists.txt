get_filename_component(descriptor "${COMPONENT_DIR}/../build/descriptor.bin" ABSOLUTE)

idf_component_register(
    SRC_DIRS . board net script ../logic
    INCLUDE_DIRS . ..
    PRIV_REQUIRES
        app_update bootloader_support esp-tls esp_app_format esp_driver_gpio esp_driver_rmt esp_driver_uart
        esp_driver_usb_serial_jtag esp_event esp_netif esp_partition esp_psram esp_timer esp_wifi espcoredump
        espressif__mdns espressif__quickjs-ng http_parser json lwip mbedtls nvs_flash spiffs vfs)

if(NOT EXISTS "${descriptor}")
    message(FATAL_ERROR "${descriptor} is missing. Build with `npm run firmware:build`, which writes it.")
endif()
set_source_files_properties(descriptor.S PROPERTIES
    COMPILE_DEFINITIONS "DESCRIPTOR_FILE=\"${descriptor}\""
    OBJECT_DEPENDS "${descriptor}")
