name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm test

  # Every check, the five prebuilds among them. The fault tests mount small file systems and make
  # PID namespaces, hence the privileges.
  checks:
    runs-on: ubuntu-24.04
    container:
      image: node:20-bookworm
      options: --privileged --init
    timeout-minutes: 90
    steps:
      # With its history, from which the last release is built.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: prebuilds
          path: prebuilds/
          if-no-files-found: error

  # Runs the cross-compiled binaries on the machines that they are for.
  prebuilds:
    needs: checks
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04-arm
          - os: macos-15
          - os: macos-15-intel
          - os: ubuntu-24.04
            container: node:22-alpine
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        if: ${{ !matrix.container }}
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: prebuilds
          path: prebuilds/
      - run: npm run test:package -- tarball
