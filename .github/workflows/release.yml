# Pushing a tag such as v0.1.0 builds the binaries and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the binaries ask for an old glibc.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo build --locked --release --target "$TARGET"
      - name: Run the binary, and hold its version against the tag
        run: |
          skillvet=target/$TARGET/release/skillvet
          test "$("$skillvet" --version)" = "skillvet ${GITHUB_REF_NAME#v}"
          "$skillvet" report --repo assets/demo --no-capture
      - name: Pack it with the manual and completions
        run: |
          skillvet=target/$TARGET/release/skillvet
          name=skillvet-$GITHUB_REF_NAME-$TARGET
          mkdir -p "$name/completions" dist
          cp -r README.md CHANGELOG.md reference "$name"
          "$skillvet" man > "$name/skillvet.1"
          for shell in bash fish powershell zsh; do
            "$skillvet" completions "$shell" > "$name/completions/skillvet.$shell"
          done
          if [[ $RUNNER_OS == Windows ]]; then
            cp "$skillvet.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "$skillvet" "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum skillvet-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes skillvet-* SHA256SUMS
