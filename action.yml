name: Emblem commit risk
description: Shows whether a pull request deserves a closer look, learned from the repository's own bug fixes.
branding: { icon: search, color: green }

inputs:
  fail-on:
    description: Fail the step at this level or above, `medium` or `high`. By default it never fails.
    default: never
  answers:
    description: The output of `emblem labels export`, as a path in the base branch. It need not exist.
    default: .github/emblem-answers.csv
  token:
    description: Fetches the history. It needs only `contents:read`.
    default: ${{ github.token }}

outputs:
  level:
    description: "`low`, `medium` or `high`. Empty if nothing was scored."
    value: ${{ steps.score.outputs.level }}
  risk:
    description: From 0 to 1. Empty if nothing was scored.
    value: ${{ steps.score.outputs.risk }}

# The workspace may hold a stranger's files, so nothing runs in it, and Python is isolated from it by -I.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: 3.11 - 3.13
        update-environment: false

    - id: plan
      name: Name the caches
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"${PYTHON:-python3}" -I "$GITHUB_ACTION_PATH/bot/action/bootstrap.py" plan'

    - id: restore-install
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/emblem/venv
        key: ${{ steps.plan.outputs.install-key }}

    - id: install
      name: Install Emblem
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"${PYTHON:-python3}" -I "$GITHUB_ACTION_PATH/bot/action/bootstrap.py" install'

    - if: steps.plan.outputs.may-save != 'never' && steps.restore-install.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/emblem/venv
        key: ${{ steps.plan.outputs.install-key }}

    - id: restore-scan
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/emblem/home
        key: ${{ steps.plan.outputs.scan-key }}
        restore-keys: ${{ steps.plan.outputs.scan-prefix }}

    - id: score
      name: Score the change
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        FAIL_ON: ${{ inputs.fail-on }}
        ANSWERS: ${{ inputs.answers }}
        EMBLEM_TOKEN: ${{ inputs.token }}
      run: '"$RUNNER_TEMP/emblem/venv/bin/emblem" action --fail-on="$FAIL_ON" --answers="$ANSWERS"'

    # Saved here and not after the job, so that no later step can change what is saved.
    - if: >-
        !cancelled() && steps.score.outputs.scanned == 'true' && (
        steps.plan.outputs.may-save == 'daily' && steps.restore-scan.outputs.cache-hit != 'true' ||
        steps.plan.outputs.may-save == 'if-cold' && steps.restore-scan.outputs.cache-matched-key == '')
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/emblem/home
        key: ${{ steps.plan.outputs.scan-key }}
