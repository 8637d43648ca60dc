name: skillvet check
description: Installs the skillvet of this ref, and runs `skillvet check` with annotations, a job summary and SARIF.

inputs:
  repo:
    description: The folder to check, from the workspace.
    default: "."
  args:
    description: More flags for `skillvet check`, split at white space.
    default: ""
  upload:
    description: Whether to send the SARIF to code scanning.
    default: "true"
  install-only:
    description: Whether to stop once skillvet is on PATH.
    default: "false"
  from-source:
    description: Whether to build skillvet even where there is a release.
    default: "false"
  token:
    description: A token that may read the releases of skillvet's repository.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: That of `skillvet check`.
    value: ${{ steps.check.outputs.exit-code }}
  sarif:
    description: The path of the SARIF file, if `check` got as far as a report.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: release
      name: Fetch the release
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/release.sh"
      env:
        INPUT_FROM_SOURCE: ${{ inputs.from-source }}
        INPUT_TOKEN: ${{ inputs.token }}

    # Each cache is saved at once. actions/cache alone would wait for the end of the job, and for its success.
    - id: built
      if: steps.release.outputs.build-key != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.release.outputs.folder }}
        key: ${{ steps.release.outputs.build-key }}
    - name: Build it
      if: steps.release.outputs.build-key != '' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/build.sh"
    - if: steps.release.outputs.build-key != '' && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.release.outputs.folder }}
        key: ${{ steps.release.outputs.build-key }}

    - id: model
      name: See whether the sentence model is needed
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/model.sh"
      env:
        INPUT_REPO: ${{ inputs.repo }}
        INPUT_ARGS: ${{ inputs.args }}
    - id: fetched
      if: steps.model.outputs.key != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.model.outputs.folder }}
        key: ${{ steps.model.outputs.key }}
    # After a restore, this only takes the checksums.
    - name: Fetch the model
      if: steps.model.outputs.key != ''
      shell: bash
      run: skillvet model fetch
    - if: steps.model.outputs.key != '' && steps.fetched.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.model.outputs.folder }}
        key: ${{ steps.model.outputs.key }}

    - id: check
      name: Check
      if: inputs.install-only != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/check.sh"
      env:
        INPUT_REPO: ${{ inputs.repo }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_UPLOAD: ${{ inputs.upload }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
    - if: ${{ !cancelled() && steps.check.outputs.category != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: ${{ steps.check.outputs.category }}
        checkout_path: ${{ steps.check.outputs.git-folder }}
