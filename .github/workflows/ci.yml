name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", knime: "5.8", backend: "5.8.2" }
          - { python: "3.13", knime: "5.11", backend: "5.11.0" }
    env:
      KNIME_PINS: ${{ matrix.knime }}
      # The node tests then fail, and do not skip, without KNIME's backend.
      GEDINET_REQUIRE_KNIME: "1"
      GEDINET_KNIME_PYTHON: ${{ github.workspace }}/knime-python
    steps:
      - uses: actions/checkout@v4
        with:
          path: gedinet
      - uses: actions/checkout@v4
        with:
          repository: knime/knime-python
          ref: analytics-platform/${{ matrix.backend }}
          path: knime-python
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: bash gedinet/.ci/run
      - run: .venv/bin/pytest -n auto -m slow
        working-directory: gedinet
      - run: .venv-newest/bin/pytest -n auto
        working-directory: gedinet
