# CI's seed is fixed, so that a failure there is the change's. This tries a new one every night.
name: Nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed of a run to repeat
        required: false

permissions:
  contents: read

jobs:
  random-seed:
    runs-on: ubuntu-24.04
    container:
      image: node:20-bookworm
      options: --privileged --init
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - name: Choose a seed
        env:
          GIVEN: ${{ inputs.seed }}
        run: |
          seed=${GIVEN:-$(shuf -i 2-1000000 -n 1)}
          echo "Seed: $seed" | tee -a "$GITHUB_STEP_SUMMARY"
          printf 'ROCKCHUCK_SEED=%s\nROCKCHUCK_POWER_SEED=%s\n' "$seed" "$seed" >>"$GITHUB_ENV"
      - run: apt-get update && apt-get install -y --no-install-recommends cmake doctest-dev
      - run: npm test
      - run: ROCKCHUCK_POWER_ROUNDS=1 npm run test:native
      - run: npm run test:soak
