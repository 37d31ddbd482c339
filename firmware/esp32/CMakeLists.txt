cmake_minimum_required(VERSION 3.16)

include($ENV{IDF_PATH}/tools/cmake/project.cmake)
idf_build_set_property(MINIMAL_BUILD ON)
# At -Os on Xtensa, QuickJS is miscompiled without this: `for (x of "abc")` never ends.
idf_build_set_property(COMPILE_OPTIONS -fno-strict-aliasing APPEND)
project(mimiclaw-fleet)

# Six workers and SNTP may each be looking up a name. lwIP has room for four, and fails the next at once.
idf_component_get_property(lwip_library lwip COMPONENT_LIB)
target_compile_definitions(${lwip_library} PRIVATE DNS_TABLE_SIZE=8)
