#!/usr/bin/env bash
# Packs advisor, installs it for Windows, and runs scripts/main-job.mjs on Windows's Node under Wine.
# Needs micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32. Give it a folder to keep the tools in.
set -euo pipefail
package=$(cd "$(dirname "$0")/../.." && pwd)
work=${1:-$package/node_modules/.wine}
mkdir -p "$work" && cd "$work"

export WINEPREFIX=$PWD/prefix WINEDEBUG=-all
trap 'wineserver -k || true' EXIT

[ -f tools/node.exe ] || micromamba create -y -q --platform win-64 -p "$PWD/tools" -c conda-forge nodejs=20 powershell
if [ ! -f prefix/drive_c/windows/system32/bcryptprimitives.dll ]; then
  WINEDLLOVERRIDES='mscoree,mshtml=' wine wineboot -i
  # Node refuses the version of Windows that Wine claims by default.
  wine winecfg -v win10
  x86_64-w64-mingw32-gcc -shared "$package/scripts/wine/process-prng.c" -ladvapi32 \
    -o prefix/drive_c/windows/system32/bcryptprimitives.dll
fi

installed="$WINEPREFIX/drive_c/Program Files/advisor"
mkdir -p "$installed"
rm -rf "$installed/node_modules/advisor" "$installed/package-lock.json"
echo '{}' >"$installed/package.json"
tarball=$(npm pack --silent --pack-destination "$PWD" "$package")
npm install --prefix "$installed" --os=win32 --cpu=x64 --ignore-scripts --no-audit --no-fund "$PWD/$tarball"

# A model that this machine has already fetched is not fetched again.
models=${ADVISOR_MODELS:-${XDG_CACHE_HOME:-$HOME/.cache}/advisor/models}
# Node under Wine cannot write to a Unix pipe, so its output goes through a file.
: >job.log
WINEPATH="Z:$PWD/tools/powershell" ADVISOR_MODELS="Z:$models" wine tools/node.exe "Z:$package/scripts/main-job.mjs" \
  'C:\Program Files\advisor\node_modules\advisor' </dev/null >job.log 2>&1 &
job=$!
tail -n +1 -f --pid=$job job.log
wait $job
