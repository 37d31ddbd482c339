/* The descriptor and bundle region of firmware/protocol/image.ts. This section follows the SDK's app descriptor. */
/* ccache:disable, as it can miss that the included file has changed. ESP-IDF turns ccache on for Windows. */
    .section .rodata_custom_desc, "a"
    .balign 4
    .global fleet_descriptor
fleet_descriptor:
    .incbin DESCRIPTOR_FILE
