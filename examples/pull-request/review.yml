# For .github/workflows/. It expects review.sh in ci/ on the base branch, and rtk's repository in the
# variable RTK_REPOSITORY. Pull requests from forks get no secrets, so there it fails with a set-up error.
name: review
on: pull_request
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: cargo install --locked --no-default-features --git "$SOURCE"
        working-directory: ${{ runner.temp }}
        env:
          SOURCE: ${{ vars.RTK_REPOSITORY }}
      - run: |
          git show "$BASE:ci/review.sh" > "$RUNNER_TEMP/review.sh"
          sh "$RUNNER_TEMP/review.sh" "$BASE"
        env:
          BASE: origin/${{ github.base_ref }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
