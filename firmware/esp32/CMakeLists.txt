cmake_minimum_required(VERSION 3.16)

include($ENV{IDF_PATH}/tools/cmake/project.cmake)
idf_build_set_property(MINIMAL_BUILD ON)
# At -Os on Xtensa, QuickJS is miscompiled without this: `for (x of "abc")` never ends.
idf_build_set_property(COMPILE_OPTIONS -fno-strict-aliasing APPEND)
project(mimiclaw-fleet)
