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

jobs:
  linux:
    name: Linux, with R, LibreOffice, PostgreSQL and the linters
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm
      # Without an init, ended workers are never reaped.
      options: --init
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  desktops:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install OpenMP, for the tree models
        if: runner.os == 'macOS'
        run: brew install libomp
      - name: Install the libraries and Chromium
        run: |
          python run.py test --version
          .venv/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}/python -m playwright install chromium
      # With CI set, the tests that need R, LibreOffice or PostgreSQL would fail without them. Here they skip.
      - name: Test
        run: env -u CI python run.py test
