find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "cmocka is missing: install libcmocka-dev")
endif()

# Each test_*.c is a program. Every other file here is support that they share.
file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
file(GLOB support_sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM support_sources ${test_sources})

add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/src .)
target_compile_definitions(test_support PUBLIC PROJECT_DIRECTORY="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC assay ${CMOCKA_LIBRARY} m)

foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_include_directories(test_arrow_stream SYSTEM PRIVATE ${nanoarrow})
