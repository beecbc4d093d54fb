import { DEFAULT_WAIT_SECONDS } from './protocol.js'

/** The exit status of a sender whose daemon stayed silent. It is curl's. */
export const TIMED_OUT = 28

const WAIT = `"\${ADVISOR_HOOK_WAIT:-${DEFAULT_WAIT_SECONDS}}"`

const CURL = `curl -q -sf --max-time ${WAIT} --noproxy '*' --unix-socket "$socket" -H Expect: --data-binary @- http://localhost/hook`

/** It loads no module, so the numbers are Linux's: AF_UNIX, SOCK_STREAM, SOL_SOCKET, SO_RCVTIMEO and SO_SNDTIMEO. */
const PERL = String.raw`LC_ALL=C perl -e '
      ($path, $wait) = @ARGV; undef $/; binmode $_ for STDIN, STDOUT; $body = <STDIN>;
      $wait > 0 && socket S, 1, 1, 0 or exit 1;
      setsockopt S, 1, $_, pack "l!l!", $wait, ($wait - int $wait) * 1e6 or exit 1 for 20, 21;
      connect S, pack "S Z108", 1, $path or exit 1;
      $request = "POST /hook HTTP/1.0\r\nHost: localhost\r\nContent-Length: " . length($body) . "\r\n\r\n$body";
      (send(S, $request, 0) // exit 1) == length $request or exit ${TIMED_OUT};
      $reply .= $chunk while defined($got = recv S, $chunk, 65536, 0) && length $chunk;
      defined $got or exit($! == 11 ? ${TIMED_OUT} : 1);
      $reply =~ s/\AHTTP\S+ 200 .*?\r\n\r\n//s or exit 1;
      print $reply' "$socket" ${WAIT}`

/** The programs that can send a hook's input, the quickest first. */
export const SENDERS = process.platform === 'linux' ? ['perl', 'curl'] : ['curl']

/** Shell that posts its stdin to `$socket` and prints the reply. Linux's curl spends 10 ms loading libraries, and its Perl 1. */
export const senderScript = (): string =>
  SENDERS.includes('perl') ? `if command -v perl >/dev/null; then ${PERL}\n    else ${CURL}; fi` : CURL
