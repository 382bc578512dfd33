# For .github/workflows/. It annotates a pull request's lines, and fails on a finding of high severity or worse.
# The variable RTK_RELEASE is the address of a release's files: rtk's repository, then /releases/download/TAG.
# Pull requests from forks get no secrets, so there it fails with a set-up error.
name: review
on: pull_request
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v7
        with:
          # Annotations go by the lines of the branch, and not by those of its merge with the base.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - run: curl -fsSL "$RELEASE/rtk-linux-x86_64.tar.gz" | sudo tar -xz -C /usr/local/bin rtk
        env:
          RELEASE: ${{ vars.RTK_RELEASE }}
      # With the store of the last push, only the parts that have changed since are paid for.
      - uses: actions/cache/restore@v6
        with:
          path: ~/.local/share/reasoning-tools
          key: review-${{ github.event.number }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: review-${{ github.event.number }}-
      - run: rtk review "$BASE" --no-project-files --no-stdin --format github --max-cost 1 --timeout 10m
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: ~/.local/share/reasoning-tools
          key: review-${{ github.event.number }}-${{ github.run_id }}-${{ github.run_attempt }}
