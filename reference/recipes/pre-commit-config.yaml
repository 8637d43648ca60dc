# Add to .pre-commit-config.yaml. It runs the skillvet on your PATH.
repos:
  - repo: local
    hooks:
      - id: skillvet
        name: skillvet check
        entry: skillvet check
        language: system
        # Findings are about files together, and deleting one can cause one.
        pass_filenames: false
        always_run: true
