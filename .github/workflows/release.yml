# A tag such as v0.1.0 makes a release with a binary for each system.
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
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - name: Build a static binary, for clusters with no Rust and an old glibc, and record a program with it
        if: runner.os == 'Linux'
        run: .ci/install-static dist && .ci/first-steps dist/bin/loopbook
      - name: Build
        if: runner.os != 'Linux'
        run: cargo install --locked --path . --root dist
      - name: Check its version, and build the example book with it
        run: |
          test "$(dist/bin/loopbook --version)" = "loopbook ${GITHUB_REF_NAME#v}"
          dist/bin/loopbook build
      - name: Pack
        run: |
          cp README.md LICENSE-APACHE LICENSE-MIT dist/bin
          tar -czf "loopbook-$TARGET.tar.gz" -C dist/bin loopbook README.md LICENSE-APACHE LICENSE-MIT
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: loopbook-*.tar.gz
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum loopbook-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes loopbook-*.tar.gz SHA256SUMS
