cmake_minimum_required(VERSION 3.21)
project(assay VERSION 0.1.0 DESCRIPTION "Evaluation of predictive models" LANGUAGES C CXX)

option(ASSAY_TESTS "Build the examples and the unit tests, which need cmocka" OFF)
option(ASSAY_FUZZ "Build the libFuzzer targets, which need Clang" OFF)
option(ASSAY_WERROR "Treat warnings as errors" OFF)
set(ASSAY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
# Fused multiply-add would make results differ from one processor to the next.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(ASSAY_WERROR)
  add_compile_options(-Werror)
endif()
if(ASSAY_SANITIZE)
  add_compile_options(-fsanitize=${ASSAY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ASSAY_SANITIZE})
endif()
if(ASSAY_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/dependencies.cmake)
include(cmake/sources.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)

# The HTML format's style and script.
foreach(kind css js)
  set(input ${PROJECT_SOURCE_DIR}/src/report/html/page.${kind})
  set(output ${PROJECT_BINARY_DIR}/embedded/page_${kind}.c)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${input} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DNAME=page_${kind} -P ${script})
  list(APPEND library_sources ${output})
endforeach()

# The command and the unit tests link this archive, in which internal names are still global.
add_library(assay STATIC ${library_sources} $<TARGET_OBJECTS:arrow_libraries>)
set_target_properties(assay PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(assay PUBLIC include PRIVATE src)
target_include_directories(assay SYSTEM PRIVATE ${dependency_folders}
  $<TARGET_PROPERTY:arrow_libraries,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(assay PRIVATE ${embedded_archives} ${dependencies})
# Only BLIS calls its hooks, and GNU ld does not go back to an earlier archive for them.
target_link_options(assay INTERFACE LINKER:--undefined=blis_hook_malloc)

set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(assay_shared SHARED $<TARGET_OBJECTS:assay> $<TARGET_OBJECTS:arrow_libraries>)
add_dependencies(assay_shared assay)
set_target_properties(assay_shared PROPERTIES
  OUTPUT_NAME assay LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})
target_include_directories(assay_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(assay_shared PRIVATE ${embedded_archives} ${dependencies})
target_link_options(assay_shared PRIVATE LINKER:--version-script=${exports})

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(assay_command ${command_sources})
set_target_properties(assay_command PROPERTIES OUTPUT_NAME assay)

if(SKBUILD)
  target_link_libraries(assay_command PRIVATE assay_shared Threads::Threads m)
  include(cmake/wheel.cmake)
else()
  target_link_libraries(assay_command PRIVATE assay)
  include(cmake/install.cmake)
  include(cmake/manual.cmake)
  include(cmake/debian.cmake)
endif()

if(ASSAY_FUZZ)
  add_subdirectory(tests/fuzz)
elseif(ASSAY_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/fuzz)
  add_subdirectory(tests/faults)
  add_subdirectory(bench/simulation)

  # Each example is a test, run from the project's root.
  file(GLOB example_sources CONFIGURE_DEPENDS examples/*.c)
  foreach(source IN LISTS example_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE assay)
    add_test(NAME example_${name} COMMAND example_${name} examples/breast_cancer.csv
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endif()
