# This workflow has been checked with actionlint, but has not yet been run.
name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        system: [linux, windows]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: sudo apt-get update
      - run: python packaging/build.py ${{ matrix.system }} --output dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist
          compression-level: 0

  check-on-windows:
    needs: build
    runs-on: windows-2022
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: windows
          path: dist
      - name: Install, self-test, open a session and uninstall
        shell: pwsh
        env:
          PYTHONPATH: packaging
        run: |
          Expand-Archive (Get-Item dist/*-portable.zip) portable
          New-Item -ItemType Directory results
          portable/Learner/runtime/python.exe -u -X utf8 -m checking.on_windows (Get-Item dist/*-setup.exe).FullName results
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: windows-screenshots
          path: results
