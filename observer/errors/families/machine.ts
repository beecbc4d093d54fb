import type { Family } from '../family.js'

const RUNTIME =
  /(?:node(?:\.?js)?|npm|pnpm|yarn|ruby|bundler|python|php|java|jdk|jvm|go|rustc|cargo|\.net|sdk|swift|elixir|dart|terraform(?: core)?|cmake)/
const withRuntime = ({ source }: RegExp) => new RegExp(source.replace('<runtime>', RUNTIME.source), 'i')

/** The state of one machine, which says nothing to a team-mate on another. */
export const machine = {
  credentials: [
    [
      /\b(?:no|missing|invalid|bad|expired|(?:unable to|could not|cannot|failed to) (?:locate|find|load|get|read|refresh|retrieve))\b(?: [\w-]+){0,3} (?:credentials|api[ _-]?key|(?:auth|access|api|sso) token|username|password)\b/i,
      'Unable to locate credentials',
    ],
    [
      /(?:credentials?|token|api[ _-]?key|password|session|login)\b.{0,50}\b(?:expired|revoked|not (?:found|provided)|is (?:invalid|missing|required))/i,
      'Your session has expired',
    ],
    [/not (?:\w+ )?(?:logged|signed) in|not auth(?:enticated|orized)/i, 'You are not logged in'],
    [/\bunauth(?:enticated|ori[sz]ed)\b|(?:HTTP|status|code|error):? 401\b|\b(?:E401|ENEEDAUTH)\b/i, 'HTTP 401'],
    [/(?:please|must|need to|you to)(?: be)? (?:log|sign)(?:ged|ed)?[ -]?in/i, 'You must be logged in'],
    [/(?:auth|sso|run \S+) login|authentication (?:failed|required|error)|requires authentication/i, 'gh auth login'],
    [/access ?(?:is )?denied|ExpiredToken|NoCredential|active account|token does not have/i, 'AccessDenied'],
    [/config profile .* could not be found|host key verification|could not read from remote/i, 'Host key verification'],
    [/gpg failed|1password:|error: signing file|no secret key/i, 'error: gpg failed to sign the data'],
    [/identity unknown|tell me who you are|auto-detect email/i, 'Author identity unknown'],
  ],
  'missing-variable': [
    [
      /(?<!(?:Reference|Name)Error: .*)\b([A-Z][A-Z\d]*_[A-Z\d_]+|DISPLAY|GOPATH|GOROOT|KUBECONFIG|EDITOR)\b.{0,40}\b(?:(?:not|isn't) (?:set|defined)|unset|must be (?:set|defined)|is (?:required|missing|empty|set to an invalid))/,
      'Error: DATABASE_URL is not set',
    ],
    [/(?:[Mm]issing|KeyError:|[Ss]et(?: the)?) \W?([A-Z][A-Z\d]*_[A-Z\d_]+)\b/, "KeyError: 'API_URL'"],
    [/\benv(?:ironment)? var.{0,60}\b(?:not|missing|required|needed|must|unset|empty)\b/i, 'env var PORT is missing'],
    [/(?:missing|required|undefined) env|unbound variable|parameter (?:null or )?not set/i, 'HOST: unbound variable'],
    [/must specify a region/i, 'You must specify a region.'],
  ],
  'wrong-version': [
    [
      withRuntime(
        /(?:\byour|\bcurrent(?:ly activated)?|\binstalled|unsupported|incompatible|you are using|requires?(?: an? \w+| at least)?) <runtime>(?: version\b|:? \W{0,3}v?\d)/,
      ),
      'Your Ruby version is 3.1.0',
    ],
    [
      withRuntime(
        /\b<runtime>(?: version)?:? \W{0,3}v?\d[\d.]*\+?\W? (?:or (?:higher|later|newer|above) )?(?:is )?(?:required|not supported|too old)/,
      ),
      'Node.js 22 or later is required',
    ],
    [/EBADENGINE|unsupported[ _](?:engine|environment)|engine \S+ is incompatible/i, 'npm error code EBADENGINE'],
    [/NODE_MODULE_VERSION|installed with a different|GLIBC(?:XX)?_\d/i, "version `GLIBC_2.34' not found"],
    [/UnsupportedClassVersion|class file (?:major )?version|java runtime/i, 'Unsupported class file major version 65'],
    [/invalid (?:source|target) release|release version \d+ not supported/i, 'invalid target release: 21'],
    [/compatible \.NET SDK|NETSDK1045|no (?:preset )?version (?:is set|installed)/i, 'No version is set for go'],
    [/bad CPU type|exec format error/i, 'exec format error'],
  ],
  'not-installed': [
    [/(?:not|n't)(?: currently| been)? installed|(?:plugin|extension) \S+ (?:was )?not found/i, 'jq is not installed'],
    [/could not find (?:gem |.* in locally installed)|missing from your system/i, "Could not find gem 'pg'"],
    [/error while loading shared|library not loaded|cannot open shared object/i, 'dyld: Library not loaded: libpq'],
    [/executable doesn't exist|externally.managed.environment|python interpreter/i, 'externally-managed-environment'],
    [/xcrun: error|xcode-select|(?:SDK location|linker \S+) not found|not found in \W?PATH/i, 'linker `cc` not found'],
    [/specified command or file was not found|^The command \S+ does not exist/, 'The command ef does not exist'],
  ],
  'local-service': [
    [/EADDRINUSE|already in use|port is already allocated/i, 'listen EADDRINUSE: address already in use'],
    [/ECONNREFUSED|connection (?:\S+ ){0,6}refused|docker daemon|docker\.sock/i, 'Is the docker daemon running?'],
    [
      /(?:connect|connection|reach)\b.{0,60}(?:localhost|127\.0\.0\.1|\[::1\]|socket|local \w+ server)/i,
      "Can't reach database server at `localhost:5432`",
    ],
    [/(?:server|service|daemon|container|machine)\b.{0,70}\bnot running|is the server running/i, 'daemon not running'],
    [/FATAL: +(?:role|database) \S+ does not exist/i, 'FATAL:  role "dev" does not exist'],
    [/current.context|context \S+ does not exist|(?:cannot|can't) open display/i, 'current-context is not set'],
  ],
  'no-resources': [
    [/no space left|ENOSPC|quota exceeded|read-only file ?system|EROFS/i, 'No space left on device'],
    [/too many open files|EMFILE|cannot allocate memory|ENOMEM|file watchers/i, 'EMFILE: too many open files'],
  ],
  'no-permission': [
    [/permission denied|operation not permitted|EACCES|EPERM|^sudo: |write permissions/i, 'mkdir: Permission denied'],
    [/must be (?:run as )?root|are you root|unprotected private key|are too open|dubious ownership/i, 'are you root?'],
  ],
  'local-checkout': [
    [/index\.lock|not a git repository|used by worktree|already checked out at|core\.hooksPath/i, 'used by worktree'],
  ],
} satisfies Family
