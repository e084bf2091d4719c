# Builds under AddressSanitizer and UndefinedBehaviorSanitizer, for scripts/sanitize.sh and scripts/fuzz.sh.
# binding.gyp builds what ships.
cmake_minimum_required(VERSION 3.18)
project(adtopic CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")

set(SANITIZERS -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${SANITIZERS} -fno-omit-frame-pointer -ffp-contract=off)
add_link_options(${SANITIZERS})
# Checks the bounds of spans too, which may end in the middle of an allocation.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

set(NEEDS_NODE native/binding.cc native/mapped_file.cc)
file(GLOB_RECURSE ENGINE RELATIVE ${CMAKE_SOURCE_DIR} CONFIGURE_DEPENDS native/*.cc)
list(REMOVE_ITEM ENGINE ${NEEDS_NODE})

if(CMAKE_JS_VERSION)
  add_library(adtopic MODULE ${ENGINE} ${NEEDS_NODE})
  set_target_properties(adtopic PROPERTIES PREFIX "" SUFFIX ".node")
  target_include_directories(adtopic SYSTEM PRIVATE ${CMAKE_JS_INC})
  target_compile_definitions(adtopic PRIVATE NAPI_VERSION=8 NODE_ADDON_API_CPP_EXCEPTIONS_ALL)
else()
  add_executable(fuzz-searcher ${ENGINE} test/fuzz/searcher.cc)
  target_include_directories(fuzz-searcher PRIVATE native)
  target_compile_options(fuzz-searcher PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz-searcher PRIVATE -fsanitize=fuzzer)
endif()
