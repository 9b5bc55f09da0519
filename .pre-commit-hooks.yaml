- id: memory-lens
  name: Memory Lens
  description: Fails a commit that makes the instructions for coding agents false, or adds a secret to them.
  language: node
  entry: memory-lens check --staged
  # Deleting or renaming any file can make an instruction false, and pre-commit doesn't pass deleted files.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0
