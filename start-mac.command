#!/bin/sh
# Double-click to open cohortbench. The window stays open on an error, so that it can be read.

fail() {
  printf '\nPress Return to close. '
  read -r _
  exit 1
}

for name in python3 python; do
  python=$(command -v "$name") || continue
  # Without Apple's developer tools, this one only offers to install them.
  if [ "$python" = /usr/bin/python3 ] && [ "$(uname)" = Darwin ] && ! xcode-select -p >/dev/null 2>&1; then
    continue
  fi
  "$python" "$(dirname "$0")/run.py" "$@" || fail
  exit 0
done

echo "cohortbench needs Python, and there is none on this computer."
echo "Install it from https://www.python.org/downloads/ and double-click this file again."
fail
