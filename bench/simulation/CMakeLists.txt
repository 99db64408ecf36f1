# callbacks.py looks for this beside libassay.so.
add_library(simulation_learners MODULE learners.c)
set_target_properties(simulation_learners PROPERTIES
  C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(simulation_learners PRIVATE ${PROJECT_SOURCE_DIR}/include)
