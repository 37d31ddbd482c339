# A tag such as v0.1.0 drafts a release. Started by hand, it leaves the same files with the run.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  firmware:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - id: prepare
        run: node scripts/firmware-release.ts prepare >>"$GITHUB_OUTPUT"
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        env:
          VERSION: ${{ steps.prepare.outputs.version }}
        run: test "$GITHUB_REF_NAME" = "v$VERSION"
      - uses: espressif/esp-idf-ci-action@v1
        with:
          esp_idf_version: ${{ steps.prepare.outputs.idf }}
          target: esp32s3
          path: firmware/esp32
          command: idf.py -B build/action -DPROJECT_VER=${{ steps.prepare.outputs.version }} build
      - name: Check the image and its size
        run: node scripts/firmware-release.ts collect firmware/esp32/build/action resources/firmware | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: firmware
          path: resources/firmware
          if-no-files-found: error
      - name: Pack it, alone and in the npm package
        run: |
          mkdir dist
          npm pack --pack-destination dist
          tar -czf dist/mimifleet-firmware.tar.gz -C resources firmware
      - uses: actions/upload-artifact@v4
        with:
          name: release-portable
          path: dist
          if-no-files-found: error

  installers:
    needs: firmware
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, app: /usr/bin/mimifleet-desktop }
          - { os: ubuntu-24.04-arm, app: /usr/bin/mimifleet-desktop }
          - { os: macos-15, app: dist/mac-arm64/Mimi Fleet.app/Contents/MacOS/Mimi Fleet }
          - { os: macos-15-intel, app: dist/mac/Mimi Fleet.app/Contents/MacOS/Mimi Fleet }
          - { os: windows-2025, app: dist/win-unpacked/Mimi Fleet.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      JOURNEYS: ${{ startsWith(matrix.os, 'ubuntu') && 'xvfb-run -a' || '' }} npx playwright test --project=journeys
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: node node_modules/electron/install.js
      # Before the firmware is there, as some begin with an empty library.
      - name: Run the journeys
        run: $JOURNEYS
      - uses: actions/download-artifact@v5
        with:
          name: firmware
          path: resources/firmware
      - run: npm run dist
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y ./dist/*.deb
      - name: Run the main journey and the demo in the packaged app
        env:
          MIMIFLEET_TEST_APP: ${{ matrix.app }}
        run: $JOURNEYS main-job first-run
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.os }}
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.dmg
            dist/*.exe
          if-no-files-found: error
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures-${{ matrix.os }}
          path: test-results

  draft:
    if: github.ref_type == 'tag'
    needs: installers
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- mimifleet* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes mimifleet* SHA256SUMS
