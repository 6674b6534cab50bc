# specdrift finds the changed files itself, deleted ones included, so it takes no file names.
# `verbose` shows the warnings of a passing run.
# git has a hook of its own for merges without conflicts, which only your config can install:
#   default_install_hook_types: [pre-commit, pre-merge-commit]
- id: specdrift
  name: specdrift
  description: Stop a commit, or a range of commits, whose code drifts from the specs.
  entry: specdrift check --staged
  language: python
  pass_filenames: false
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: specdrift-all
  name: specdrift (whole tree)
  description: Check every requirement. Use it with `pre-commit run --all-files`.
  entry: specdrift check
  language: python
  pass_filenames: false
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
