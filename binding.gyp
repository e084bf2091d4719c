{
  "targets": [
    {
      "target_name": "adtopic",
      "sources": [
        "native/binding.cc",
        "native/mapped_file.cc",
        "native/reranker.cc",
        "native/searcher.cc",
        "native/top_k.cc",
        "native/accumulator.cc",
        "native/kernels/avx2.cc",
        "native/kernels/avx512.cc",
        "native/kernels/dispatch.cc",
        "native/kernels/neon.cc",
        "native/kernels/scalar.cc",
      ],
      "dependencies": ["<!(node -p \"require('node-addon-api').targets\"):node_addon_api_except_all"],
      "defines": ["NAPI_VERSION=8"],
      # Without fused multiply-adds, every kernel and the TypeScript engine round alike.
      "cflags_cc": ["-std=c++20", "-O3", "-ffp-contract=off", "-fvisibility=hidden", "-Wall", "-Wextra"],
      "xcode_settings": {
        "CLANG_CXX_LANGUAGE_STANDARD": "c++20",
        "OTHER_CPLUSPLUSFLAGS": ["-ffp-contract=off", "-fvisibility=hidden"],
      },
      "msvs_settings": {"VCCLCompilerTool": {"AdditionalOptions": ["/std:c++20"]}},
    }
  ]
}
