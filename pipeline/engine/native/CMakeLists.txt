cmake_minimum_required(VERSION 3.18)
project(sudoku_press_kernel LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

option(VECTOR_BUILDS "Add the builds for AVX2 and AVX-512 on x86-64" ON)
option(SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
if(SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp */*/*.cpp)
set(killer_sources ${sources})
list(FILTER killer_sources INCLUDE REGEX "/native/killer/")
list(REMOVE_ITEM sources ${killer_sources})
set_source_files_properties(bindings.cpp killer/bindings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Adds the Python module of one build (see capacity.h). It is compiled as one translation unit, so
# that the compiler can inline across files.
function(add_build module)
  nanobind_add_module(${module} NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN press${module} ${sources})
  set_target_properties(${module} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_definitions(${module} PRIVATE PRESS_MODULE=${module})
  # Fused multiply-add would round differently on Arm and x86-64. No vector leaves a module, so the
  # way in which one is passed does not matter.
  target_compile_options(${module} PRIVATE -Wall -Wextra -Wno-psabi -ffp-contract=off ${ARGN})
  install(TARGETS ${module} LIBRARY DESTINATION pipeline/engine)
endfunction()

function(add_killers module)
  target_sources(${module} PRIVATE ${killer_sources})
  target_compile_definitions(${module} PRIVATE PRESS_HAS_KILLERS)
endfunction()

add_build(_native)
add_killers(_native)
add_build(_native_samurai -DPRESS_SAMURAI_ONLY)
if(VECTOR_BUILDS AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64"
   AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  add_build(_native_avx2 -DPRESS_CLASSIC_ONLY ${avx2})
  add_killers(_native_avx2)
  add_build(_native_any_avx2 ${avx2})
  add_build(_native_nine_avx2 -DPRESS_NINE_ONLY ${avx2})
  add_build(_native_samurai_avx2 -DPRESS_SAMURAI_ONLY ${avx2})
  add_build(_native_avx512 -DPRESS_CLASSIC_ONLY ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl
            -mprefer-vector-width=256)
  target_compile_definitions(_native PRIVATE PRESS_HAS_X86_BUILDS)
endif()
