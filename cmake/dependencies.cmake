# Finds the libraries that assay uses, or stops and names every package that is missing. Sets
# `dependencies` (shared libraries), `embedded_archives` and `dependency_folders` (of headers).
find_package(Threads REQUIRED)
set(dependencies "")
set(embedded_archives "")
set(dependency_folders "")
set(missing_packages "")

macro(require_header name header package)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES libxml2)
  list(APPEND dependency_folders ${${name}_INCLUDE_DIR})
  if(NOT ${name}_INCLUDE_DIR)
    list(APPEND missing_packages ${package})
  endif()
endmacro()

macro(require_library name library header package)
  require_header(${name} ${header} ${package})
  find_library(${name}_LIBRARY ${library})
  list(APPEND dependencies ${${name}_LIBRARY})
  if(NOT ${name}_LIBRARY)
    list(APPEND missing_packages ${package})
  endif()
endmacro()

require_header(BOOST_MATH boost/math/distributions/normal.hpp libboost-math-dev)
require_library(ZLIB z zlib.h zlib1g-dev)
require_library(ARCHIVE archive archive.h libarchive-dev)
require_library(SIMDJSON simdjson simdjson.h libsimdjson-dev)
require_library(UCHARDET uchardet uchardet/uchardet.h libuchardet-dev)
require_library(UTF8PROC utf8proc utf8proc.h libutf8proc-dev)
require_library(ZSTD zstd zstd.h libzstd-dev)
require_library(LZ4 lz4 lz4frame.h liblz4-dev)
require_library(XML xml2 libxml/parser.h libxml2-dev)
require_library(LINEAR liblinear.a linear.h liblinear-dev)
require_library(SQLITE sqlite3 sqlite3.h libsqlite3-dev)
require_library(NETTLE nettle nettle/sha2.h nettle-dev)
require_library(LAPACKE lapacke lapacke.h liblapacke-dev)
require_library(BLIS blis blis.h libblis-serial-dev)

if(missing_packages)
  list(REMOVE_DUPLICATES missing_packages)
  list(JOIN missing_packages " " names)
  message(FATAL_ERROR "assay needs libraries or headers that are missing. On Debian or Ubuntu:\n"
    "  sudo apt-get install ${names}\n")
endif()

# Embeds a copy of an archive, with symbols renamed to the hooks of src/base. Each further argument
# is OLD=NEW, and takes its own pass since objcopy gives no two symbols one name at a time.
function(embed_with_hooks archive)
  cmake_path(GET archive FILENAME name)
  set(copy ${PROJECT_BINARY_DIR}/embedded/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/embedded)
  file(COPY_FILE ${archive} ${copy})
  foreach(renaming IN LISTS ARGN)
    execute_process(COMMAND ${CMAKE_OBJCOPY} --redefine-sym ${renaming} ${copy}
      COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${archive})
  set(embedded_archives ${embedded_archives} ${copy} PARENT_SCOPE)
endfunction()

# Only LIBLINEAR's archive will do, since the shared library would call the host's rand().
# C++'s new and delete, of arrays and of objects, have a size_t of 64 or 32 bits.
set(news _Znam _Znwm _Znaj _Znwj)
set(deletes _ZdaPv _ZdlPv _ZdaPvm _ZdlPvm _ZdaPvj _ZdlPvj)
set(unreached daxpy_ ddot_ dnrm2_ dscal_) # the BLAS, which only its primal solvers call
list(TRANSFORM news APPEND =foreign_malloc)
list(TRANSFORM deletes APPEND =foreign_free)
list(TRANSFORM unreached APPEND =abort)
embed_with_hooks(${LINEAR_LIBRARY} ${news} ${deletes} ${unreached} malloc=foreign_malloc
  calloc=foreign_calloc realloc=foreign_realloc free=foreign_free rand=foreign_rand
  stdout=foreign_stream stderr=foreign_stream)
list(REMOVE_ITEM dependencies ${LINEAR_LIBRARY})

# The system's BLAS may start a pool of threads on loading, or be unsafe in ours. So link LAPACK's
# reference archive and, as its BLAS and ours, BLIS's serial one, where Debian keeps them.
find_library(LAPACKE_ARCHIVE liblapacke.a)
find_library(LAPACK_ARCHIVE lapack/liblapack.a)
find_library(BLIS_ARCHIVE blis-serial/libblis.a)
find_library(FORTRAN_RUNTIME libgfortran.so.5)
if(LAPACKE_ARCHIVE AND LAPACK_ARCHIVE AND BLIS_ARCHIVE AND FORTRAN_RUNTIME)
  list(APPEND embedded_archives ${LAPACKE_ARCHIVE})
  embed_with_hooks(${LAPACK_ARCHIVE} lsame_=foreign_lsame)
  embed_with_hooks(${BLIS_ARCHIVE} getenv=blis_hook_getenv malloc=blis_hook_malloc
    pthread_mutex_lock=blis_hook_lock pthread_mutex_unlock=blis_hook_unlock
    pthread_once=blis_hook_once)
  list(REMOVE_ITEM dependencies ${LAPACKE_LIBRARY} ${BLIS_LIBRARY})
  list(APPEND dependencies ${FORTRAN_RUNTIME})
endif()
list(APPEND dependencies ${CMAKE_THREAD_LIBS_INIT} m)
