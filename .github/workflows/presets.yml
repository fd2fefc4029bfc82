name: Check the presets' live addresses and columns

on:
  schedule:
    - cron: "0 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  preset:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        preset: [arabidopsis, cabbage, rice]
    env:
      PRESET: ${{ matrix.preset }}
    steps:
      - uses: actions/checkout@v4
      - name: Fetch every file
        run: ./run -profile "$PRESET" --fetch_only
      # In a stub run, only the input check reads anything.
      - name: Read them
        run: ./run -profile "$PRESET" -stub-run
