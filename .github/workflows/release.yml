# Pushing a tag such as v0.1.0 packs every platform and attaches the files to a draft release.
# Started by hand, it is a rehearsal, and drafts nothing. It never publishes: see reference/releasing.md.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-26, target: aarch64-apple-darwin }
          - { os: macos-26-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      # The binary holds text files, which Windows would check out with other line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Hold the tag against Cargo.toml
        if: github.event_name == 'push'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: python -m pip install --requirement .ci/packaging/requirements.txt
      - run: .ci/package --target "$TARGET"
      - name: Install each package, and run it on the demo
        run: |
          mkdir "$RUNNER_TEMP/try"
          cp -R target/dist/* assets/demo "$RUNNER_TEMP/try"
          cd "$RUNNER_TEMP/try"
          python -m venv wheel
          npm install --prefix npm --offline --no-audit ./*.tgz
          if [[ $RUNNER_OS == Windows ]]; then
            scripts=wheel/Scripts
            python -m zipfile --extract ./*.zip .
          else
            scripts=wheel/bin
            tar -xzf ./*.tar.gz
          fi
          "$scripts/python" -m pip install --no-index ./*.whl
          for folder in "$scripts" npm/node_modules/.bin skillvet-v*-"$TARGET"; do
            "$folder/skillvet" report --repo demo --no-capture
          done
      - name: Keep one copy of the npm launcher
        if: matrix.target != 'x86_64-unknown-linux-gnu'
        run: rm target/dist/skillvet-[0-9]*.tgz
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist/*
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum skillvet-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes skillvet-* SHA256SUMS
