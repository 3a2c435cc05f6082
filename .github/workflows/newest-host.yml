name: Newest DSH

on:
  schedule:
    - cron: '17 3 * * 1,4'
  workflow_dispatch:

permissions:
  contents: read

env:
  CHROME_BIN: google-chrome
  TURBO_TELEMETRY_DISABLED: 1

jobs:
  end-to-end:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Install DSH from its Python runtime, where new versions appear first
        run: |
          python3 -m venv "$RUNNER_TEMP/dsh"
          "$RUNNER_TEMP/dsh/bin/pip" install --pre deepseek-harness-runtime-bin
      - run: pnpm exec turbo run test:e2e --concurrency=2 --continue=dependencies-successful
        env:
          DSH_BIN: ${{ runner.temp }}/dsh/bin/dsh
          SCREENSHOT_DIR: ${{ runner.temp }}/screenshots
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: screenshots
          path: ${{ runner.temp }}/screenshots
          if-no-files-found: ignore
