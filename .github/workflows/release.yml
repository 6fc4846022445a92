# A tag such as v0.1.0 builds each platform's binary and .NET tool package, and attaches them to a draft release.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, platform: linux-x64, binary: sharpsight }
          - { os: ubuntu-22.04-arm, platform: linux-arm64, binary: sharpsight }
          - { os: macos-15, platform: osx-arm64, binary: sharpsight }
          - { os: macos-15-intel, platform: osx-x64, binary: sharpsight }
          - { os: windows-2022, platform: win-x64, binary: sharpsight.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo xtask package "$PLATFORM" dist
      - name: Check that it has the tag's version, and answers
        run: |
          test "$("target/release/$BINARY" --version)" = "sharpsight ${GITHUB_REF_NAME#v}"
          "target/release/$BINARY" find-references 'Cart.Add(Product, int)' --solution examples/shop
      - run: tar -czf "dist/sharpsight-$PLATFORM.tar.gz" LICENSE -C target/release "$BINARY"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist
  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
