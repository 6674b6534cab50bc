# Checks everything, raises code scanning alerts, and keeps the HTML report.
name: specdrift code scanning

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1"

permissions:
  actions: read # upload-sarif needs it in a private repository
  contents: read
  security-events: write

jobs:
  specdrift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: specdrift
        uses: OWNER/specdrift@main
        with:
          # GitHub closes any alert that an upload lacks, so a partial run will not do.
          scope: full
          args: --output specdrift.sarif --output specdrift.html
        env:
          TYPESAFE_API_KEY: ${{ secrets.TYPESAFE_API_KEY }}
      - if: ${{ !cancelled() && steps.specdrift.outputs.exit-code != '2' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: specdrift.sarif
          category: specdrift
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: specdrift-report
          path: specdrift.html
