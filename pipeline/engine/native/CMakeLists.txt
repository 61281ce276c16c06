cmake_minimum_required(VERSION 3.18)
project(sudoku_press_kernel LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

option(SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
if(SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp rater/*.cpp rater/*/*.cpp)
nanobind_add_module(_native NOMINSIZE LTO NB_SUPPRESS_WARNINGS ${sources})
# Fused multiply-add would round differently on Arm and x86-64.
target_compile_options(_native PRIVATE -Wall -Wextra -ffp-contract=off)

# The tuned code, once for each instruction set, each in a namespace of its own.
function(add_tuned_build name)
  add_library(tuned_${name} OBJECT tuned/tuned.cpp)
  target_compile_definitions(tuned_${name} PRIVATE PRESS_BUILD=${name})
  target_compile_options(tuned_${name} PRIVATE -Wall -Wextra ${ARGN})
  target_link_libraries(_native PRIVATE tuned_${name})
endfunction()

add_tuned_build(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  add_tuned_build(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  target_compile_definitions(_native PRIVATE PRESS_HAS_AVX2_BUILD)
endif()

install(TARGETS _native LIBRARY DESTINATION pipeline/engine)
