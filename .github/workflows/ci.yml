name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages, as root. The version is Cargo.toml's rust-version.
    container:
      image: rust:1.95-bookworm
      # The tests of `record` need perf_event_open, which containers and Ubuntu refuse by default.
      options: --privileged
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: echo 2 > /proc/sys/kernel/perf_event_paranoid
      - run: .ci/run

  shipping:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*'
      # The container refuses perf_event_open, so this also tries the other sampler.
      - run: .ci/check-shipping
