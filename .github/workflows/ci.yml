name: CI

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: "Linux, GCC", os: ubuntu-latest, options: -DCMAKE_CXX_COMPILER=g++ }
          - { name: "Linux, Clang", os: ubuntu-latest, options: -DCMAKE_CXX_COMPILER=clang++ }
          - { name: "Linux on Arm, GCC", os: ubuntu-24.04-arm, options: -DCMAKE_CXX_COMPILER=g++ }
          - { name: "macOS, Apple Clang", os: macos-latest, options: "" }
          - { name: "Windows, MSVC", os: windows-latest, options: -A x64 }
          - { name: "Windows, MSVC, conforming", os: windows-latest, options: -A x64, flags: /permissive- }
          - { name: "Windows, Visual Studio 2022", os: windows-2022, options: -G "Visual Studio 17 2022" -A x64 }
          - { name: "Windows, MSVC, 32-bit", os: windows-latest, options: -A Win32 }
          - { name: "Windows, clang-cl", os: windows-latest, options: -T ClangCL }
    steps:
      - uses: actions/checkout@v6
      - name: Configure
        run: cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DHANTEI_BUILD_TESTS=ON ${{ matrix.options }}
        env:
          CXXFLAGS: ${{ matrix.flags }}
      - name: Build
        run: cmake --build build --config Release --parallel 3
      - name: Test
        run: ctest --test-dir build --build-config Release --output-on-failure --parallel 3

  lint-and-sanitize:
    name: Debian 12, the whole of .ci/run
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install the tools
        run: apt-get update && apt-get install -y ca-certificates cmake g++ git make
      - uses: actions/checkout@v6
      - name: Run
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run
