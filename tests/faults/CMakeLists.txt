# The program behind tests/command/test_allocation_faults.py. It holds the whole command, and its
# own copy of the arena, in which every request is a call of malloc.
add_library(renamed_command OBJECT ${command_sources})
target_compile_definitions(renamed_command PRIVATE main=command_main)
target_compile_options(renamed_command PRIVATE -Wno-missing-prototypes)
target_link_libraries(renamed_command PRIVATE assay)

add_executable(fail_allocations fail_allocations.c heap.c job.c library.c
  ${PROJECT_SOURCE_DIR}/src/base/arena.c)
# It knows the libraries that are compiled in by their exported names.
set_target_properties(fail_allocations PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  ENABLE_EXPORTS ON)
target_compile_definitions(fail_allocations PRIVATE ARENA_SEPARATE_BLOCKS)
target_include_directories(fail_allocations PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fail_allocations PRIVATE renamed_command assay ${CMAKE_DL_LIBS})
target_link_options(fail_allocations PRIVATE
  LINKER:--wrap=mmap LINKER:--wrap=munmap LINKER:--wrap=pthread_create)
