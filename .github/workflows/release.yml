# A tag such as v0.1.0 makes a draft release, with an archive for each system, .deb packages and their checksums.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      matrix:
        # A Linux binary needs the C library that it was built with or a later one, so these are the oldest on offer.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup default 1.95
      - run: python packaging/package.py archive
      - run: python packaging/package.py deb
        if: runner.os == 'Linux'
        env:
          DEBEMAIL: ${{ vars.DEBEMAIL }}
      - name: Try the binary on this repository
        env:
          SYMTRAIL_INDEX: ${{ runner.temp }}/index
        run: |
          test "$(target/release/symtrail --version)" = "symtrail ${GITHUB_REF_NAME#v}"
          target/release/symtrail index .
          target/release/symtrail def Transaction
          target/release/symtrail verify
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/*
          if-no-files-found: error

  release:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum symtrail* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes symtrail* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
