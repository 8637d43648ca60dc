name: skillvet pin
description: >-
  Pins the newest Claude Code, and keeps one pull request open that says what changed.
  It runs on Linux, with the skillvet that is on PATH.

inputs:
  repo:
    description: The folder that uses skillvet, from the workspace.
    default: "."
  pin:
    description: The pinned inventory, from that folder.
    default: docs/native-surfaces/inventory.json
  branch:
    description: The branch of the pull request.
    default: skillvet/pin
  token:
    description: A token that may write this repository's contents and pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # A step of its own, so that the Claude Code that it starts never sees the token.
    - name: Pin the newest Claude Code
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/capture.sh"
      env:
        INPUT_REPO: ${{ inputs.repo }}
        INPUT_PIN: ${{ inputs.pin }}
    - name: Open or update the pull request
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/propose.sh"
      env:
        INPUT_REPO: ${{ inputs.repo }}
        INPUT_PIN: ${{ inputs.pin }}
        INPUT_BRANCH: ${{ inputs.branch }}
        GH_TOKEN: ${{ inputs.token }}
