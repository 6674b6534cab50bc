# Tests a System One server that this repository builds.
name: conformance

on:
  pull_request:

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Start the server
        run: docker compose up --wait
      - id: test
        uses: OWNER/specdrift/server-action@main
        with:
          url: http://127.0.0.1:8080
      - if: always() && steps.test.outputs.report != ''
        uses: actions/upload-artifact@v7
        with:
          name: conformance
          path: ${{ steps.test.outputs.report }}
