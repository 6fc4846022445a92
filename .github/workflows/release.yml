# A tag such as v0.1.0 builds each platform's binary and packages, and attaches them to a draft release.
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
          - { os: ubuntu-22.04, platform: linux-x64, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-22.04-arm, platform: linux-arm64, target: aarch64-unknown-linux-musl }
          - { os: macos-15, platform: osx-arm64, target: aarch64-apple-darwin }
          - { os: macos-15-intel, platform: osx-x64, target: x86_64-apple-darwin }
          - { os: windows-2022, platform: win-x64, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { os: windows-11-arm, platform: win-arm64, target: aarch64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      SHARPSIGHT_BINARY: target/${{ matrix.target }}/release/sharpsight${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Build the binary and its wheel
        run: |
          pip install 'maturin>=1.9,<2'
          # A static binary suits both kinds of Linux.
          tags=()
          if [ "$RUNNER_OS" = Linux ]; then tags=(--compatibility manylinux2014 musllinux_1_1); fi
          maturin build --release --target "$TARGET" --out dist "${tags[@]}"
      - name: Check that it has the tag's version, and answers
        run: |
          test "$("$SHARPSIGHT_BINARY" --version)" = "sharpsight ${GITHUB_REF_NAME#v}"
          "$SHARPSIGHT_BINARY" find-references 'Cart.Add(Product, int)' --solution examples/shop
      - run: cargo xtask package "$PLATFORM" dist
      - name: Leave the packages that all platforms share to one job
        if: matrix.platform != 'linux-x64'
        run: rm -r "dist/sharpsight.${GITHUB_REF_NAME#v}.nupkg" dist/npm/sharpsight
      - run: npm pack ./dist/npm/* --pack-destination dist && rm -r dist/npm
      - run: tar -czf "dist/sharpsight-$PLATFORM.tar.gz" LICENSE -C "target/$TARGET/release" "$(basename "$SHARPSIGHT_BINARY")"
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
