cmake_minimum_required(VERSION 3.21)
project(assay VERSION 0.1.0 DESCRIPTION "Evaluation of predictive models" LANGUAGES C CXX)

option(ASSAY_TESTS "Build the examples and the unit tests, which need cmocka" OFF)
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

find_package(Threads REQUIRED)
find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/normal.hpp)
if(NOT BOOST_MATH_INCLUDE_DIR)
  message(FATAL_ERROR "Boost.Math's headers are missing: install libboost-math-dev")
endif()

# Sets NAME_LIBRARY and NAME_INCLUDE_DIR, or stops and names the Debian package.
function(require_library name library header package)
  find_library(${name}_LIBRARY ${library})
  find_path(${name}_INCLUDE_DIR ${header})
  if(NOT ${name}_LIBRARY OR NOT ${name}_INCLUDE_DIR)
    message(FATAL_ERROR "lib${library} or its header ${header} is missing: install ${package}")
  endif()
endfunction()
require_library(ZLIB z zlib.h zlib1g-dev)
require_library(ARCHIVE archive archive.h libarchive-dev)
require_library(JSON_C json-c json-c/json.h libjson-c-dev)
require_library(SVM svm libsvm/svm.h libsvm-dev)
require_library(SQLITE sqlite3 sqlite3.h libsqlite3-dev)
require_library(NETTLE nettle nettle/sha2.h nettle-dev)
require_library(LAPACKE lapacke lapacke.h liblapacke-dev)

# The system's BLAS may start a pool of threads on loading, or be unsafe in ours. So link the few
# routines needed from the reference archives, where Debian keeps them; they also load faster.
find_library(LAPACKE_ARCHIVE liblapacke.a)
find_library(LAPACK_ARCHIVE lapack/liblapack.a)
find_library(BLAS_ARCHIVE blas/libblas.a)
find_library(FORTRAN_RUNTIME libgfortran.so.5)
if(LAPACKE_ARCHIVE AND LAPACK_ARCHIVE AND BLAS_ARCHIVE AND FORTRAN_RUNTIME)
  set(LAPACKE_LIBRARY ${LAPACKE_ARCHIVE} ${LAPACK_ARCHIVE} ${BLAS_ARCHIVE} ${FORTRAN_RUNTIME} m)
endif()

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

add_library(assay STATIC ${library_sources})
target_include_directories(assay PUBLIC include PRIVATE src)
target_include_directories(assay SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR}
  ${ZLIB_INCLUDE_DIR} ${ARCHIVE_INCLUDE_DIR} ${JSON_C_INCLUDE_DIR}
  ${SVM_INCLUDE_DIR} ${LAPACKE_INCLUDE_DIR} ${SQLITE_INCLUDE_DIR} ${NETTLE_INCLUDE_DIR})
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
set(dependencies Threads::Threads m
  ${ZLIB_LIBRARY} ${ARCHIVE_LIBRARY} ${JSON_C_LIBRARY} ${SVM_LIBRARY} ${LAPACKE_LIBRARY}
  ${SQLITE_LIBRARY} ${NETTLE_LIBRARY})
target_link_libraries(assay PRIVATE ${dependencies})
set_target_properties(assay PROPERTIES POSITION_INDEPENDENT_CODE ON)

set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(assay_shared SHARED $<TARGET_OBJECTS:assay>)
add_dependencies(assay_shared assay)
set_target_properties(assay_shared PROPERTIES OUTPUT_NAME assay LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
target_link_libraries(assay_shared PRIVATE ${dependencies})
target_link_options(assay_shared PRIVATE LINKER:--version-script=${exports})

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(assay_command ${command_sources})
set_target_properties(assay_command PROPERTIES OUTPUT_NAME assay)
target_link_libraries(assay_command PRIVATE assay)

if(ASSAY_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)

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
