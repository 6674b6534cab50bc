name: specdrift
description: Fail when the code no longer does what the Markdown specs say.
branding:
  icon: file-text
  color: red

inputs:
  scope:
    description: >-
      `auto` checks what a pull request, push or merge group changed, and everything on any other
      event. `full` always checks everything.
    default: auto
  args:
    description: More arguments for `specdrift check`, quoted as in a shell.
    default: ""
  shard:
    description: This job's share of the checks, as I/N.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  cache:
    description: Whether to keep the judge's answers between runs.
    default: "true"
  python-version:
    description: >-
      The Python that specdrift is installed with, from 3.11 to 3.14. Later steps do not see it.
      Empty takes the runner's `python3`.
    default: "3.13"
  token:
    description: Used only to fetch the commits that a shallow clone lacks.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 if nothing blocks, 1 if drift does, 2 if it could not check.
    value: ${{ steps.check.outputs.exit-code }}
  range:
    description: The commits that were compared, as A..B. Empty for a full run.
    value: ${{ steps.check.outputs.range }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}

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
      run: '"${PYTHON:-python3}" "$GITHUB_ACTION_PATH/action/install.py"'

    - id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/specdrift-cache
        # A cache cannot be updated, so each run saves its own and starts from the newest.
        key: specdrift-${{ github.job }}-${{ inputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          specdrift-${{ github.job }}-${{ inputs.shard }}-
          specdrift-

    - id: check
      name: Check the code against the specs
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        SPECDRIFT_CACHE_DIR: ${{ runner.temp }}/specdrift-cache
        INPUT_SCOPE: ${{ inputs.scope }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: '"$PYTHON" "$GITHUB_ACTION_PATH/action/check.py"'

    # The answers of a failing run are worth keeping too: its fix will need most of them.
    - id: save
      if: always() && inputs.cache == 'true' && steps.check.outputs.save-cache == 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/specdrift-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}
