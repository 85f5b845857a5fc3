# Tries on Windows and macOS what .ci/run cannot. It has been checked with actionlint, but never run.
name: Windows and macOS

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  launch:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-latest
            python: .launcher/env/Scripts/python.exe
          - os: macos-latest
            python: .launcher/env/bin/python
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are in a downloaded ZIP
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5

      - name: Set up with the launcher, and start it again for the demo
        if: runner.os == 'Windows'
        shell: cmd
        run: |
          call "Start on Windows.bat" --version <nul || exit /b 1
          call "Start on Windows.bat" demo --no-page --events demo.jsonl <nul || exit /b 1
      - name: Set up with the launcher, and start it again for the demo
        if: runner.os == 'macOS'
        run: |
          "./Start on Mac.command" --version
          "./Start on Mac.command" demo --no-page --events demo.jsonl
      - name: The demo called an illegal play
        run: grep '"illegal_play"' demo.jsonl
      - name: The cameras can be listed, though there are none
        run: ${{ matrix.python }} -c "from referee.sources import list_cameras; print(list_cameras())"

      - name: Quick tests
        if: ${{ !cancelled() }}
        run: |
          .launcher/uv pip install --python ${{ matrix.python }} --editable ".[train,test]"
          ${{ matrix.python }} -m pytest -m "not slow"
