#!/bin/sh
# Written by `advisor init`. Passes a hook's input to the daemon, or to the Node client when that cannot answer.
[ "${ADVISOR_DISABLE-}" = 1 ] && exit 0
# A project's hook stands aside where the agent runs the user's own as well.
case ${ADVISOR_SCOPE-}:${ADVISOR_VIA-} in
  :*) ;;
  @standAside@
esac
unset ADVISOR_SCOPE
home=@home@
# Where the agent's own shell reads this file, $0 is that shell.
case $0 in */advisor-hook.sh) launcher=$0 ;; *) launcher=@launcher@ ;; esac
socket=@socket@
package=@package@
node=@node@
system_perl=/usr/bin/perl
perl_sender=@perlSender@
limit=@limit@
wait=${ADVISOR_HOOK_WAIT:-@wait@}
[ "${ADVISOR_HOME:=$home}" = "$home" ] || socket=$ADVISOR_HOME/@socketName@

node_client() {
  export ADVISOR_HOME
  @keptVariables@
  # Reading a bundle of certificates would double Node's start; the client hands it on to what it runs.
  [ -z "${NODE_EXTRA_CA_CERTS-}" ] || export ADVISOR_CA_CERTS="$NODE_EXTRA_CA_CERTS"
  unset NODE_EXTRA_CA_CERTS
  [ -x "$node" ] || node=node
  if [ -f "$package/dist/hook.cjs" ]; then "$node" "$package/dist/hook.cjs" "$@"; else advisor hook "$@"; fi
  exit 0
}

[ "${1-}" = node ] && shift && node_client "$@"
{ [ -S "$socket" ] && [ -O "$socket" ]; } || node_client
set -- @entries@

# Linux's curl spends 10 ms loading libraries, and its Perl 1.
# The system's own starts unless these variables misguide it, so no shell has to stay and see whether it did.
if [ -n "$perl_sender" ] && [ -x "$system_perl" ] && [ -z "${PERL5OPT-}${PERLIO-}${PERL_UNICODE-}${PERL_SIGNALS+set}" ]; then
  export PERL_SKIP_LOCALE_INIT=1
  exec "$system_perl" -e "$perl_sender" "$socket" "$wait" "$limit" "$launcher" "$@"
elif [ -n "$perl_sender" ] && command -v perl >/dev/null; then
  PERL_SKIP_LOCALE_INIT=1 perl -e "$perl_sender" "$socket" "$wait" "$limit" "$launcher" "$@" || node_client
  exit 0
fi

input=$(head -c $((limit + 1)))
{ printf '%s\0' "$@"; printf %s "$input"; } |
  curl -q -sf --max-time "$wait" --noproxy '*' --unix-socket "$socket" -H Expect: --data-binary @- http://localhost/hook
case $? in
  0) ;;
  28) printf %s "$input" | node_client --silent-daemon ;;
  *) printf %s "$input" | node_client ;;
esac
exit 0
