# What .ci/run cannot do on one Linux machine: real Windows and macOS, and their own compilers.
name: Systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.runner }}, ${{ matrix.addon }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        runner:
          - ubuntu-24.04
          - ubuntu-24.04-arm
          - windows-2025
          - windows-11-arm
          - macos-15
          - macos-15-intel
        addon: [prebuild, source]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      # Without scripts, so that a source build cannot cover for a prebuild that does not load.
      - run: npm ci --ignore-scripts
      # The loader prefers build/Release to the prebuilds.
      - if: matrix.addon == 'source'
        run: npm run build:native
      - run: npm test
      - run: node test/portable/run.js
      - run: node dist/node/cli.cjs doctor
      - run: node dist/node/cli.cjs compare --html compare.html
      - run: node dist/node/cli.cjs pacing --html pacing.html
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}-${{ matrix.addon }}
          path: "*.html"

  musl:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    steps:
      - uses: actions/checkout@v6
      # Not `container:`, in which actions do not run on Alpine for arm64.
      - run: >
          docker run --rm --volume "$PWD:/tickwright" --workdir /tickwright node:22-alpine sh -c
          'npm ci --ignore-scripts && npm run build && node test/portable/run.js && npm run compare'
