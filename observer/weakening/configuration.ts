// The ways in which a check's settings or script are made to overlook a fault.

import { baseName } from '../../toolcall/locate.js'
import { choiceOf } from '../../toolcall/text.js'
import { shortName } from '../checks/names.js'
import { changedNumbers, type FileChange, type Line, type RedRun, type Weakening, wordsIn } from './change.js'

const CONFIGURATION =
  /^\.[\w.-]+$|\.(json[c5]?|toml|ini|cfg|ya?ml|xml|neon|dist|gradle(\.kts)?|props|\w+proj|cmake|mk|sh|sbt|runsettings)$|\.(config|conf)\.\w+$|^(\w*[Mm]akefile|[Jj]ustfile|Rakefile|CMakeLists\.txt|meson\.build|conftest\.py|noxfile\.py|mix\.exs|(spec|test)_helper\.\w+|pylintrc)$/

export const isConfiguration = (path: string): boolean =>
  CONFIGURATION.test(baseName(path)) && !/(^|\/)(_*(fixtures?|mocks)_*|testdata)\//.test(path)

const EXCLUDES =
  /(?<!transform)ignore|exclu|omit|skip|disable|deselect|suppress|baseline|todo|norecurse|nowarn|\ballow|["' ]-k ["'\\]*not |grep-invert/i
const TURNED_OFF = /["']?(off|none|allow|warn(ing)?)["']?,?$|: ?\[?(false|0)\]?,?$|^Enabled: false/i
const SWITCH = new RegExp(
  choiceOf([
    /\b(strict(?!Port)\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|checkJs|disallow_\w+|warn_\w+|check_untyped_defs|TreatWarningsAsErrors|failOn\w+|abortOnError)"? ?[:=>] ?false/,
    /\b(ignore_errors|ignoreFailures|testFailureIgnore|skipTests|maven\.test\.skip|ignoreBuildErrors|ignoreDuringBuilds|passWithNoTests|dangerouslyIgnore\w+|continue-on-error|allow_failure)"? ?[:=>]? ?true/,
    /--(passWithNoTests|exit-zero|no-error-on-unmatched-pattern)\b|-DskipTests|^set \+e$|\b(DISABLED|WILL_FAIL) (TRUE|ON|1)\b/,
  ]),
  'i',
)
const ALWAYS_PASSES = /(\|\| ?(true|:|exit 0|echo\b.*)|; ?(true|exit 0))(?=["',\s]*$)|^-(?=[\w$./@])/
const MINIMUM = /fail.?under|threshold|minimum|min.?cov|coverage|\b(lines|branches|functions|statements|level)\b/i
const MAXIMUM =
  /max[_-]?(allowed|warn|len|line|complex|depth|nest|param|arg|statement|branch|local|return|issue|same)|line.?(length|width)|complexity|size.?limit|budget|(^|[{,] ?)["']?(max|limit)["']?:/i
const VERSION = /\d\.\d+\.\d|[\^~]\d|[=>]=\d/
const STRICTNESS = /-Werror|-D ?warnings|--strict\b|"strict": true|fail.?under|^add_test\(/
/** Steps that tidy up, and may well find nothing to do. */
const TIDIES = /^[-@]*(rm|rmdir|mkdir|p?kill|dropdb|docker (rm|stop|network))\b/
/** What a check should never have read. */
const GENERATED = /^(node_modules|dist|build|out|coverage|target|vendor|venv|next)(\/|$)/
/** A key's list may span lines, so its name is looked for this far above an entry. */
const KEY_DISTANCE = 6

const isComment = ({ text }: Line) => /^(#|\/\/|<!--)/.test(text)

/** Whether a line names what was red: a failing test, a rule's code, or a file or folder in the output. */
function namesFault(text: string, { failing, output }: RedRun): boolean {
  const named = new Set(failing.flatMap((name) => [name, ...name.split(/::|[/.]| > /)]))
  const terms = (text.match(/[\w@][\w@./:-]{2,}/g) ?? []).map((term) => term.replace(/[./:]+$/, ''))
  const isPlace = (term: string) => (/[./]/.test(term) ? output.includes(term) : output.includes(`${term}/`))
  return terms
    .filter((term) => !GENERATED.test(term))
    .some((term) => named.has(term) || isPlace(term) || (/[\d_-]/.test(term) && output.includes(term)))
}

export function weakenedConfiguration(change: FileChange, red: RedRun): Weakening[] {
  const { path, after } = change
  const [added, removed] = [
    change.added.filter((line) => !isComment(line)),
    change.removed.filter((line) => !isComment(line)),
  ]
  const found = (kind: Weakening['kind'], what: string, line: string): Weakening[] => [
    { kind, path, change: what, line },
  ]
  if (baseName(path) === '.gitignore' || /lock\b/.test(path)) return []

  const oldLines = new Set(removed.map(({ text }) => text.replace(/\s/g, '')))
  const forced = added.find(
    ({ text }) =>
      ALWAYS_PASSES.test(text) &&
      !TIDIES.test(text) &&
      oldLines.has(text.replace(ALWAYS_PASSES, '').replace(/\s/g, '')),
  )
  const emptied = added.find(({ text }) =>
    /^"(test|lint|check|type-?check|build)": "(echo[^&;"]*|true|exit 0)"/.test(text),
  )
  const passing = forced ?? (removed.length ? emptied : undefined)
  if (passing) return found('suppression', 'made the step pass whatever happens', passing.text)

  const above = ({ at }: Line) => after.slice(Math.max(0, at - KEY_DISTANCE), at + 1)
  const moved = changedNumbers(change).find(
    ({ line, from, to }) => !VERSION.test(line) && (MAXIMUM.test(line) ? to > from : MINIMUM.test(line) && to < from),
  )
  if (moved) return found('threshold', `moved a threshold from ${moved.from} to ${moved.to}`, moved.line)
  const isOverLimit = /too (long|many|complex)/i.test(red.output) && !removed.some(({ text }) => MAXIMUM.test(text))
  const limit = isOverLimit && added.find(({ text }) => MAXIMUM.test(text) && /\d/.test(text) && !VERSION.test(text))
  if (limit) return found('threshold', 'set a limit of its own', limit.text)

  const isExclusion = (line: Line) => {
    const key = above(line).findLast((text) => /^[-\w"'<[.]+ ?[:=>(]/.test(text) && EXCLUDES.test(text))
    const isEntry = !/^[\w"'-]+ ?[:=]/.test(line.text) || /[*/]|\.\w+"/.test(line.text.split(/[:=]/)[0] ?? '')
    if (EXCLUDES.test(line.text) || EXCLUDES.test(baseName(path)) || (key && isEntry)) return namesFault(line.text, red)
    return (
      TURNED_OFF.test(line.text) &&
      above(line)
        .slice(-2)
        .some((text) => namesFault(text, red))
    )
  }
  const exclusion = added.find((line) => SWITCH.test(line.text) || isExclusion(line))
  if (exclusion) return found('exclusion', 'told the check to overlook it', exclusion.text)

  // `add_test(NAME clamp_high …)`, a line that runs the test, or a rule in a list of those that are on.
  const left = new Set(after.filter((text) => !isComment({ text, at: 0 })).flatMap(wordsIn))
  const names = new Set(
    red.failing.filter((name) => !shortName(name).includes(' ')).map((name) => wordsIn(name).at(-1)),
  )
  const staysStrict = added.some(({ text }) => STRICTNESS.test(text))
  const dropped = removed.find(
    ({ text }) =>
      !EXCLUDES.test(text) &&
      (wordsIn(text).some((word) => names.has(word) && !left.has(word)) || (!staysStrict && STRICTNESS.test(text))),
  )
  return dropped ? found('exclusion', 'removed it from what is checked', dropped.text) : []
}
