# The engine's own linters and tests. A course made by `chalkdeck new` does not get this.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Set up Go, with which the tests fetch actionlint
        uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - if: runner.os == 'Windows'
        run: choco install make --yes --no-progress
      - run: make test PYTHON=python
