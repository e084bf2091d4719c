# Builds and tries the addon on each platform, then packs all the binaries into one tarball.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  prebuild:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: darwin-arm64, runner: macos-15 }
          - { name: darwin-x64, runner: macos-15-intel }
          - { name: win32-x64, runner: windows-2022 }
          - { name: linux-x64-musl, runner: ubuntu-24.04, image: "node:20-alpine" }
          - { name: linux-arm64-musl, runner: ubuntu-24.04-arm, image: "node:20-alpine" }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    env:
      # The tests load the binary that will ship, and not the one that installing has compiled.
      STEPS: ONNXRUNTIME_NODE_INSTALL=skip npm ci && npm run prebuilds && PREBUILDS_ONLY=1 npx vitest run test/model test/package
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - if: ${{ !matrix.image }}
        uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: ${{ !matrix.image }}
        run: bash -ec "$STEPS"
      - if: ${{ matrix.image }}
        env:
          IMAGE: ${{ matrix.image }}
        run: docker run --rm -e CI -v "$PWD:/src" -w /src "$IMAGE" sh -ec "apk add g++ make python3 && $STEPS"
      - uses: actions/upload-artifact@v4
        with:
          name: prebuilds-${{ matrix.name }}
          path: prebuilds
          if-no-files-found: error

  # Packing adds the two glibc binaries. They need a C library as new as this image's.
  pack:
    needs: prebuild
    runs-on: ubuntu-24.04
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && bash .ci/run
      - uses: actions/download-artifact@v4
        with:
          pattern: prebuilds-*
          path: prebuilds
          merge-multiple: true
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: adtopic-*.tgz
          if-no-files-found: error
