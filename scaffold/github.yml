# Records your program, builds the book, posts its plan to the job summary, fails if the program or a series got slower,
# and publishes to GitHub Pages.
# In the repository's settings, set Pages > Source to "GitHub Actions". Treat the site as public.
# With Pages off, nothing is published, and the rest still runs.
name: loopbook

env:
  # SET THIS, here or as a repository variable of the same name: where loopbook comes from. Give the address of its
  # Git repository, or of a release's x86_64-unknown-linux-gnu.tar.gz, which needs no compiling.
  LOOPBOOK_SOURCE: ${{ vars.LOOPBOOK_SOURCE }}
  # The folder of book.toml.
  BOOK: .
  # To record your program here, give the commands that build it with -g and that run it for a few seconds, from the top
  # of the repository. Without them, only the reports that the book holds are used.
  BUILD_COMMAND: ""
  RUN_COMMAND: ""
  # Where the recording goes, in the book's folder of reports.
  RECORDING: content/recording
  # The program runs this many times, so that the gate knows the noise.
  REPEAT: 5
  # The gate fails on a slowdown of more than this many percent.
  FAIL_ABOVE: 5

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read
  pages: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    outputs:
      site: ${{ steps.upload.outputs.artifact_id }}
    steps:
      - uses: actions/checkout@v7

      # Install here what BUILD_COMMAND needs.

      - name: Install loopbook
        id: install
        run: |
          mkdir -p "$RUNNER_TEMP/bin"
          case "$LOOPBOOK_SOURCE" in
            "") echo "::error::Set LOOPBOOK_SOURCE, at the top of this workflow or as a repository variable."; exit 1 ;;
            *.tar.gz) curl -fsSL "$LOOPBOOK_SOURCE" | tar -xzC "$RUNNER_TEMP/bin" loopbook ;;
            *) cargo install --locked --git "$LOOPBOOK_SOURCE" --root "$RUNNER_TEMP" loopbook ;;
          esac
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      # Hosted runners differ from one another, so the base is recorded on this one too.
      - name: Record the base and the change
        id: record
        if: env.RUN_COMMAND != ''
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          record() { bash -ec "$BUILD_COMMAND" && loopbook record -o "$1" --repeat "$REPEAT" -- bash -ec "$RUN_COMMAND"; }
          record_base() {
            [[ -n $BASE ]] && git fetch --quiet --depth 1 origin "$BASE" &&
              git worktree add --quiet --detach "$RUNNER_TEMP/checkout" "$BASE" &&
              (cd "$RUNNER_TEMP/checkout" && record "$RUNNER_TEMP/base")
          }
          if record_base; then
            echo "base=true" >> "$GITHUB_OUTPUT"
          else
            echo "::warning::There is no earlier commit that builds and runs, so the change is compared with nothing."
          fi
          record "$BOOK/$RECORDING"

      - name: Find the site's address
        id: pages
        uses: actions/configure-pages@v6
        # It fails when Pages is off, which must not cost the plan and the gate.
        continue-on-error: true

      - if: steps.pages.outcome == 'failure'
        run: echo "::warning::The site is not published, since GitHub Pages is off or did not answer."

      - name: Build the site and post the plan
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          loopbook build "$BOOK" --public ${SITE_URL:+--site-url "$SITE_URL"} --dest-dir "$RUNNER_TEMP/site"
          loopbook advise "$BOOK" --public ${SITE_URL:+--site-url "$SITE_URL"} --format markdown >> "$GITHUB_STEP_SUMMARY"

      - id: upload
        if: steps.pages.outcome == 'success'
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

      - name: Gate on the recordings
        if: ${{ !cancelled() && steps.record.outcome == 'success' && steps.record.outputs.base }}
        run: |
          loopbook diff "$RUNNER_TEMP/base" "$BOOK/$RECORDING" --fail-above "$FAIL_ABOVE" --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Gate on the series, if the book has any
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          loopbook diff --series "$BOOK" --fail-above "$FAIL_ABOVE" --format markdown >> "$GITHUB_STEP_SUMMARY"

  deploy:
    needs: build
    # A failed gate turns the run red, but the site is still published: it shows what got slower.
    if: >-
      !cancelled() && needs.build.outputs.site != '' && github.event_name != 'pull_request'
      && github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency:
      group: pages
      cancel-in-progress: false
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
