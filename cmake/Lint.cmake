# The targets lint and format, over all code. clang-tidy reads a file again only when it, or what it includes, changes.
# Include this after every other target exists.

set(patterns "")
foreach(folder bench cli examples include src tests)
  foreach(extension c cpp cu cuh h hpp)
    list(APPEND patterns "${folder}/*.${extension}")
  endforeach()
endforeach()
file(GLOB_RECURSE code CONFIGURE_DEPENDS ${patterns})

# Other versions format differently, and older ones cannot parse CUDA 13. They are fetched when first used.
add_custom_target(blasalt_linters)
find_program(BLASALT_CLANG_FORMAT clang-format-22)
find_program(BLASALT_CLANG_TIDY clang-tidy-22)
if(NOT BLASALT_CLANG_FORMAT OR NOT BLASALT_CLANG_TIDY)
  set(BLASALT_CLANG_FORMAT "${BLASALT_DEPS}/linters/bin/clang-format")
  set(BLASALT_CLANG_TIDY "${BLASALT_DEPS}/linters/bin/clang-tidy")
  add_custom_command(TARGET blasalt_linters POST_BUILD COMMAND "${BLASALT_PROVIDE}" linters VERBATIM)
endif()

# Records the target that compiles each file of a folder and of those below it.
function(blasalt_find_owners folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}" NORMALIZE)
      set_property(GLOBAL PROPERTY "blasalt_owner_of_${source}" ${target})
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    blasalt_find_owners("${child}")
  endforeach()
endfunction()
blasalt_find_owners("${PROJECT_SOURCE_DIR}")

# The flags with which clang parses a file. They come from its target, since clang cannot read nvcc's command lines.
function(blasalt_clang_flags result source)
  get_property(owner GLOBAL PROPERTY "blasalt_owner_of_${source}")
  if(NOT owner)
    set(owner blasalt)
  endif()
  set(folders "$<TARGET_PROPERTY:${owner},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${owner},COMPILE_DEFINITIONS>")
  get_property(own_definitions SOURCE "${source}" TARGET_DIRECTORY ${owner} PROPERTY COMPILE_DEFINITIONS)
  list(TRANSFORM own_definitions PREPEND -D)
  string(REGEX REPLACE "[][+.*()^$?|]" "\\\\\\0" root "${PROJECT_SOURCE_DIR}")
  set(ours "^${root}(/[^.]|$)")
  set(builtin "^/usr/include$")  # naming it would put it before the C++ library's headers
  set(flags ${own_definitions}
    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
    "-I$<JOIN:$<FILTER:${folders},INCLUDE,${ours}>,$<SEMICOLON>-I>"
    "-isystem$<JOIN:$<FILTER:${folders},EXCLUDE,${ours}|${builtin}>,$<SEMICOLON>-isystem>")
  if(source MATCHES "\\.cu$")
    list(APPEND flags -xcuda --cuda-host-only -nocudalib -Wno-unknown-cuda-version
                      "--cuda-path=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}"
                      "--include=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/clang_intrinsics.cuh")
  endif()
  if(NOT source MATCHES "\\.c$")
    list(APPEND flags -std=c++20)
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Headers are checked through the files that include them.
set(units ${code})
list(FILTER units INCLUDE REGEX "\\.(c|cpp|cu)$")
set(stamps "")
foreach(source IN LISTS units)
  cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
  string(MAKE_C_IDENTIFIER "${name}" stamp)
  set(stamp "tidy/${stamp}")
  blasalt_clang_flags(flags "${source}")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${BLASALT_CLANG_TIDY}" --quiet "${source}" -- "${flags}" "-Wp,-dependency-file,${stamp}.d,-MT,${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS "${source}" "${PROJECT_SOURCE_DIR}/.clang-tidy"
    DEPFILE "${stamp}.d"
    JOB_POOL blasalt_compilers
    COMMENT "Linting ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND stamps "${stamp}")
endforeach()

add_custom_target(format COMMAND "${BLASALT_CLANG_FORMAT}" -i ${code} COMMENT "Formatting" VERBATIM)
add_custom_target(blasalt_check_format
  COMMAND "${BLASALT_CLANG_FORMAT}" --dry-run --Werror ${code} COMMENT "Checking the format" VERBATIM)
add_custom_target(blasalt_tidy DEPENDS ${stamps})
foreach(target format blasalt_check_format blasalt_tidy)
  add_dependencies(${target} blasalt_linters)
endforeach()
add_custom_target(lint)
add_dependencies(lint blasalt_check_format blasalt_tidy)
