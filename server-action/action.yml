name: specdrift server test
description: Test a running System One server for conformance, and put the result in the job summary.
branding:
  icon: server
  color: red

inputs:
  url:
    description: The server's address, such as http://127.0.0.1:8080.
    required: true
  key:
    description: The server's key, if it needs one.
    default: ""
  model:
    description: The model to ask.
    default: jev-latest
  fail-on-must:
    description: Whether the step fails unless the server is conformant.
    default: "true"
  args:
    description: More arguments for `specdrift server test`, quoted as in a shell.
    default: ""
  python-version:
    description: >-
      The Python that specdrift is installed with, which later steps do not see. Empty takes the
      runner's `python3`.
    default: "3.13"

outputs:
  verdict:
    description: conformant, not conformant, unreachable, incomplete or error.
    value: ${{ steps.test.outputs.verdict }}
  conformant:
    description: true if every MUST that applies holds, and else false.
    value: ${{ steps.test.outputs.conformant }}
  must:
    description: How many of the MUSTs that apply hold, such as 30/31.
    value: ${{ steps.test.outputs.must }}
  badge:
    description: Markdown for a README's badge.
    value: ${{ steps.test.outputs.badge }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.test.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      if: inputs.python-version != ''
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install specdrift
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"${PYTHON:-python3}" "$GITHUB_ACTION_PATH/../action/install.py"'

    - id: test
      name: Test the server
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_FAIL_ON_MUST: ${{ inputs.fail-on-must }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$PYTHON" "$GITHUB_ACTION_PATH/../action/server.py"'
