#!/bin/sh
# Hands a hook's input to advisor's launcher, which lives with the store and outlasts this plugin. Never fails.

# Cursor loads Claude Code's plugins too, and may block a call on an empty reply.
if [ -n "${CURSOR_VERSION-}" ]; then
  reply=$(CURSOR_VERSION='' /bin/sh "$CLAUDE_PLUGIN_ROOT/hook.sh")
  [ "$reply" ] || reply={}
  printf %s "$reply"
  exit 0
fi

[ "${ADVISOR_DISABLE-}" = 1 ] && exit 0
export ADVISOR_VIA=claude
config=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
project=${CLAUDE_PROJECT_DIR:-.}/.claude

if [ -n "${LOCALAPPDATA-}" ]; then
  data=$LOCALAPPDATA/advisor/data
elif [ -d /System/Library ]; then
  data="$HOME/Library/Application Support/advisor"
else
  data=${XDG_DATA_HOME:-$HOME/.local/share}/advisor
fi
launcher=${ADVISOR_HOME:-$data}/advisor-hook.sh

# Hooks from `advisor init` are already doing the work. A project's do so only for someone who has a launcher.
set -- -e "advisor-hook.sh'" -e '"advisor hook'
[ -f "$launcher" ] && set -- "$@" -e advisor-hook.cmd
grep -qsF "$@" "$config/settings.json" "$project/settings.json" "$project/settings.local.json" && exit 0

told=${CLAUDE_PLUGIN_DATA:-$config}/told-to-build-advisor

# A marketplace in a local folder runs in place. One from git is cloned, and only this folder is copied out of it.
checkout=${CLAUDE_PLUGIN_ROOT%/*}
[ -f "$checkout/.claude-plugin/marketplace.json" ] || checkout=$config/plugins/marketplaces/advisor

hand_over() {
  [ -f "$launcher" ] || return
  # Updating a marketplace can replace its clone, and with it the build that the launcher runs.
  [ ! -f "$checkout/dist/cli.js" ] && grep -qF "'$checkout'" "$launcher" && return
  [ -e "$told" ] && rm -f "$told"
  exec /bin/sh "$launcher"
}

hand_over
if [ -f "$checkout/dist/cli.js" ]; then
  node "$checkout/dist/cli.js" init --launcher-only
else
  advisor init --launcher-only
fi </dev/null >/dev/null 2>&1
hand_over

[ -e "$told" ] && exit 0
mkdir -p "${told%/*}" && touch "$told" || exit 0
folder=$(printf %s "$checkout" | tr -d '\000-\037' | sed "s/'/'\\\\''/g" | sed 's/[\\"]/\\&/g')
printf '{"systemMessage":"%s"}' "advisor is not built yet, so its plugin does nothing. Run: cd '$folder' && npm ci && npm start"
