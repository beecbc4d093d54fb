import { type LearnedState, type Lesson, teamScope } from '../advisor/index.js'

/** A call to share. A success names the mistake that it followed, if that is the member's own. */
export interface Candidate {
  id: string
  after?: string
}

/** What is installed, how the shell globs and what one session has read say nothing about the project. */
const LOCAL_KINDS = new Set(['missing-program', 'missing-module', 'unmatched-glob', 'stale-file'])
const LOCAL_PATH = /^[/~$]|^\.\.(?:\/|$)|(?:^|\/)(?:node_modules|\.?venv|\.git)(?:\/|$)/
/** The error names a word of the call, and so says "unauthorized" or "not-installed" only because the call does. */
const WRONG_WORD_KINDS = new Set([
  'unknown-option',
  'unknown-command',
  'missing-path',
  'ignored-path',
  'directory',
  'too-large',
])
/** Their subcommands are whatever has been installed, so a missing one cannot be told from a wrong one. */
const TAKES_PLUGINS = /^(?:cargo|git|gh|docker|kubectl|helm|dotnet|brew|poetry|gem|conda|az|heroku|vagrant)$/

const CREDENTIAL = /(?:credentials?|token|api[ _-]?key|password|session|login)/.source
const RUNTIME =
  /(?:node(?:\.?js)?|npm|pnpm|yarn|ruby|bundler|python|php|java|jdk|jvm|go|rustc|cargo|\.net|sdk|swift|elixir|dart|terraform(?: core)?|cmake)/
    .source

/** How errors word the state of one machine. Each is tried on a message of one short line. */
const LOCAL_TROUBLE: Record<string, RegExp[]> = {
  credentials: [
    /\b(?:no|missing|invalid|bad|expired|(?:unable to|could not|cannot|failed to) (?:locate|find|load|get|read|refresh|retrieve))\b(?: [\w-]+){0,3} (?:credentials|api[ _-]?key|(?:auth|access|api|sso) token|username|password)\b/i,
    new RegExp(
      String.raw`${CREDENTIAL}\b.{0,50}\b(?:expired|revoked|not (?:found|provided)|is (?:invalid|missing|required))`,
      'i',
    ),
    /not (?:\w+ )?(?:logged|signed) in|not auth(?:enticated|orized)|\bunauth(?:enticated|ori[sz]ed)\b|(?:HTTP|status|code|error):? 401\b|\b(?:E401|ENEEDAUTH)\b/i,
    /(?:please|must|need to|you to)(?: be)? (?:log|sign)(?:ged|ed)?[ -]?in|(?:auth|sso|run \S+) login|authentication (?:failed|required|error)|requires authentication/i,
    /access ?(?:is )?denied|ExpiredToken|NoCredential|active account|config profile .* could not be found|host key verification|could not read from remote|token does not have|gpg failed|1password:|error: signing file|no secret key|identity unknown|tell me who you are|auto-detect email/i,
  ],
  variables: [
    /(?<!(?:Reference|Name)Error: .*)\b(?:[A-Z][A-Z\d]*_[A-Z\d_]+|DISPLAY|GOPATH|GOROOT|KUBECONFIG|EDITOR)\b.{0,40}\b(?:(?:not|isn't) (?:set|defined)|unset|must be (?:set|defined)|is (?:required|missing|empty|set to an invalid))/,
    /(?:[Mm]issing|KeyError:|[Ss]et(?: the)?) \W?[A-Z][A-Z\d]*_[A-Z\d_]+\b/,
    /\benv(?:ironment)? var.{0,60}\b(?:not|missing|required|needed|must|unset|empty)\b|(?:missing|required|undefined) env|unbound variable|parameter (?:null or )?not set|must specify a region/i,
  ],
  versions: [
    new RegExp(
      String.raw`(?:\byour|\bcurrent(?:ly activated)?|\binstalled|unsupported|incompatible|you are using|requires?(?: an? \w+| at least)?) ${RUNTIME}(?: version\b|:? \W{0,3}v?\d)`,
      'i',
    ),
    new RegExp(
      String.raw`\b${RUNTIME}(?: version)?:? \W{0,3}v?\d[\d.]*\+?\W? (?:or (?:higher|later|newer|above) )?(?:is )?(?:required|not supported|too old)`,
      'i',
    ),
    /EBADENGINE|unsupported[ _](?:engine|environment)|engine \S+ is incompatible|NODE_MODULE_VERSION|installed with a different|UnsupportedClassVersion|class file (?:major )?version/i,
    /(?:invalid (?:source|target) release|release version \d+ not supported)|java runtime|GLIBC(?:XX)?_\d|compatible \.NET SDK|NETSDK1045|no (?:preset )?version (?:is set|installed)|bad CPU type|exec format error/i,
  ],
  installations: [
    /(?:not|n't)(?: currently| been)? installed|(?:plugin|extension) \S+ (?:was )?not found|could not find (?:gem |.* in locally installed)|missing from your system/i,
    /error while loading shared|library not loaded|cannot open shared object|executable doesn't exist|externally.managed.environment|python interpreter|xcrun: error|xcode-select|SDK location not found|linker \S+ not found|not found in \W?PATH/i,
    /specified command or file was not found|^The command \S+ does not exist/,
  ],
  services: [
    /EADDRINUSE|already in use|port is already allocated|ECONNREFUSED|connection (?:\S+ ){0,6}refused|docker daemon|docker\.sock/i,
    /(?:connect|connection|reach)\b.{0,60}(?:localhost|127\.0\.0\.1|\[::1\]|socket|local \w+ server)|(?:server|service|daemon|container|machine)\b.{0,70}\bnot running|is the server running/i,
    /FATAL: +(?:role|database) \S+ does not exist|current.context|context \S+ does not exist|(?:cannot|can't) open display/i,
  ],
  resources: [
    /no space left|ENOSPC|quota exceeded|read-only file ?system|EROFS|too many open files|EMFILE|cannot allocate memory|ENOMEM|file watchers/i,
    /permission denied|operation not permitted|EACCES|EPERM|^sudo: |must be (?:run as )?root|are you root|write permissions|unprotected private key|are too open|dubious ownership/i,
  ],
  checkout: [/index\.lock|not a git repository|used by worktree|already checked out at|core\.hooksPath/i],
}
const ANY_LOCAL_TROUBLE = Object.values(LOCAL_TROUBLE).flat()
/** A tool's own settings, such as `~/.kube/config`, which the call need not name. */
const HOME_SETTINGS = /(?:~|\/root|\/(?:home|Users)\/[^/\s]+)\/\.\w/

const lacksPlugin = ({ kind, part }: Lesson): boolean =>
  kind === 'unknown-command' && TAKES_PLUGINS.test(part.owner || part.value.replace(/ \S+$/, ''))

function isAboutMachine(lesson: Lesson): boolean {
  const { kind, part, basis, message } = lesson
  const namesPath = /^(?:path|folder|setting|read|edit)$/.test(part.type)
  if (LOCAL_KINDS.has(kind) || (namesPath && LOCAL_PATH.test(part.value)) || lacksPlugin(lesson)) return true
  if (kind === 'refusal' || (basis === 'named' && WRONG_WORD_KINDS.has(kind))) return false
  return (
    (kind === 'missing-path' && HOME_SETTINGS.test(message)) ||
    ANY_LOCAL_TROUBLE.some((wording) => wording.test(message))
  )
}

function candidatesOf({ evidence, remedy, retiredBy }: Lesson, timeOf: (id: string) => number): Candidate[] {
  const successes = [remedy?.evidence, retiredBy].flatMap((id) => {
    const after = id && evidence.find(({ at }) => at <= timeOf(id))?.id
    return after ? [{ id, after }] : []
  })
  return [...evidence.map(({ id }) => ({ id })), ...successes]
}

/** The calls behind a project's lessons, and those that ended a team-mate's. Only the member's own may then leave. */
export function worthSharing(learned: LearnedState, project: string, timeOf: (id: string) => number): Candidate[] {
  const lessonsIn = (scope: string) => [...(learned.lessons.get(scope)?.values() ?? [])]
  const own = lessonsIn(project).filter((lesson) => !learned.muted.has(lesson.id) && !isAboutMachine(lesson))
  const ended = lessonsIn(teamScope(project)).flatMap(({ retiredBy }) => (retiredBy ? [{ id: retiredBy }] : []))
  return [...own.flatMap((lesson) => candidatesOf(lesson, timeOf)), ...ended]
}
