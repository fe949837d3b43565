# Tests and builds on real machines what .ci/run can only emulate or cross-build.
name: platforms

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The packages of a release, all from one machine.
  packages:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: |
          sudo apt-get update
          sudo apt-get install -y gcc-aarch64-linux-gnu libc6-dev-arm64-cross g++-mingw-w64-x86-64-posix
      - run: release/build.sh out/packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: out/packages

  # Those same packages, each on its own system, with that system's compiler.
  use:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-2025, target: x86_64-pc-windows-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: out/packages
      - name: The archive, under the C and C++ tests
        env:
          TARGET: ${{ matrix.target }}
        run: |
          cd out
          cmake -E tar xf packages/talus-*-"$TARGET".*
          mv talus-*-"$TARGET" talus
          for project in cpp_tests examples/cmake; do
            cmake -S "../$project" -B "$project" -DCMAKE_PREFIX_PATH="$PWD/talus"
            cmake --build "$project" --config Debug --parallel 4
            ctest --test-dir "$project" --build-config Debug --output-on-failure --no-tests=error
          done
      - name: The wheel
        env:
          MUJOCO_GL: disable
        run: |
          python -m pip install --constraint .ci/requirements.txt cffi gymnasium mujoco numpy pytest
          python -m pip install --no-index --find-links out/packages --only-binary :all: talus-soil
          python -m pytest python/tests/test_{field,batch,sleep,exchange,release_fixtures,mujoco_episodes}.py

  # The Rust tests, with the pinned checksums, and a build with the system's own tools. On Windows those are MSVC's.
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: cargo test --locked --lib --test rust
      - if: runner.os == 'Linux'
        run: cargo test --locked --test native
      - if: runner.os != 'Linux'
        run: |
          release/build.sh out/packages
          cd out
          cmake -E tar xf packages/talus-*
          mv talus-* talus
          cmake -S ../examples/cmake -B static -DCMAKE_PREFIX_PATH="$PWD/talus" -DTALUS_STATIC=ON
          cmake --build static --config Release
          ctest --test-dir static --build-config Release --output-on-failure --no-tests=error
      - if: runner.os != 'Linux'
        uses: actions/upload-artifact@v4
        with:
          name: built-on-${{ matrix.os }}
          path: out/packages
