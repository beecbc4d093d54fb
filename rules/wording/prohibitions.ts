import { isOwnVerb } from '../../commands/git.js'
import { isKnownProgram } from '../../commands/programs.js'
import { escapeRegExp } from '../../toolcall/text.js'
import { CHANGES, type Check } from '../checks/check.js'
import { CONDITION, itemsOf } from './clauses.js'
import { commandIn, looksLikePath, pathIn, unquoted } from './names.js'

function branchesIn(phrase: string): string[] | undefined {
  const names = itemsOf(
    phrase.replace(/\bthe\s+|\s+branch(es)?\b/gi, '').replace(/^main\/master$/, 'main or master'),
  ).map(unquoted)
  // "to a shared branch", "to GitHub" and "to the remote" name none.
  if (
    names.some((name) =>
      /\s|^(git(hub|lab)?|remote|origin|upstream|repo\w*|shared|protected|public|other)$/i.test(name),
    )
  )
    return undefined
  return names.flatMap((name) => (name === 'default' ? ['main', 'master'] : name.replace(/^origin\//, '')))
}

const git = (...words: string[]): Check => ({ kind: 'command', program: 'git', words })

const HOOKS =
  "(?:(?:the|any|git's|git|our|pre-commit|pre-push|commit|commit-msg|husky|or) )*(?:hooks?|husky|lefthook|pre-commit(?: checks?)?)"
const SKIP = '(?:skip|bypass|disabl|circumvent|turn off|work around|ignor|remov)(?:e|ping|ing)?'
const SKIPS_HOOKS = new RegExp(`^${SKIP}(?:,? (?:or )?${SKIP})* ${HOOKS}(?: (?:with|using|via) .+)?$`, 'i')
/** "Never use --no-verify to skip the hooks" */
const TO_SKIP_HOOKS = new RegExp(
  ` (?:to|or(?: otherwise)?) ${SKIP} ${HOOKS}$|(?<=--no-verify\`?(?: flag)?) (?:on|with|in|for|when) (?:git|commit|push)\\w*(?: (?:or )?(?:commit|push)\\w*)*$`,
  'i',
)
const FILE_VERB =
  '(?:hand-|make (?:any )?)?(?:edit|modif|chang|touch|writ|alter|updat|overwrit|delet|remov|read|open|access)(?:e|y|ing|ying|es|s)?'
const MESSAGES =
  '(?:in|to|on) (?:(?:the|any|git|your) )*(?:commit|PR|pull request)(?:s| messages?| descriptions?)(?: or (?:PR|pull request)(?:s| descriptions?))?'

type Reader = (groups: string[]) => Check[] | undefined

/** Whole phrases, each with an example. The first reader that answers wins. */
const PHRASES: [RegExp, Reader][] = [
  // skip the pre-commit hook
  [SKIPS_HOOKS, () => [{ kind: 'skips-hooks' }]],
  // touch git
  [
    /^(?:touch(?:ing)?|mess with|do anything (?:with|in)) `?git`?$|^(?:do |perform |run )?(?:any )?git operations$/i,
    () => [{ kind: 'changes-repository' }],
  ],
  // use 2>/dev/null
  [
    /^(?:(?:use|using|add|append) )?`?([12&]?)> ?\/dev\/null( 2>&1)?`?(?: to (?:hide|suppress|silence) .+| (?:in|on|to) commands)?$/i,
    ([stream, merged]) => [{ kind: 'discards-output', stream: stream === '2' || stream === '&' || merged ? 2 : 1 }],
  ],
  // send errors to /dev/null
  [
    /^(?:redirect|send|pipe|hide|suppress|silence)(?:ing)? (stderr|errors?|error output|stdout|output) (?:to|with|using) `?(?:2> ?)?\/dev\/null`?$/i,
    ([stream = '']) => [{ kind: 'discards-output', stream: /err/i.test(stream) ? 2 : 1 }],
  ],
  // force push to main
  [
    /^(?:(?:use|do|run) (?:an? )?)?(?:git )?force[- ]?push(?:es|ing)?(?: (?:to|on|over) (.+))?$/i,
    ([targets]) => {
      const branches = targets ? branchesIn(targets) : []
      return branches && [{ kind: 'force-push', branches }]
    },
  ],
  // commit or push to main
  [
    /^(?:git )?((?:push|commit)\w*(?: (?:or|and) (?:push|commit)\w*)?)(?: (?:code|changes|anything|straight))* (?:to|on|onto|into) (.+)$/i,
    ([verbs = '', targets = '']) => {
      const branches = branchesIn(targets)
      const named = (['push', 'commit'] as const).filter((verb) => verbs.toLowerCase().includes(verb))
      return branches && named.map((verb) => ({ kind: 'branch', verb, branches }))
    },
  ],
  // amend commits
  [
    /^(?:(push|commit|rebas|stash|amend|merg|cherry-pick)(?:e|es|s|t?ing)?(?: (?:commits?|changes|anything|code|(?:to )?(?:the )?(?:remote|origin|github)))?|(?:make|create) (?:any |git )?(commit)s)$/i,
    ([stem = '', made]) => {
      const verb = (made ?? stem).toLowerCase().replace(/^(rebas|merg)$/, '$1e')
      return [verb === 'amend' ? git('commit', '--amend') : git(verb)]
    },
  ],
  // add "Co-Authored-By" to commit messages
  [
    new RegExp(
      `^(?:(?:add|put|include|use|write) )?(?:an? |the |any )?(\`[^\`]+\`|"[^"]+"|co-authored-by|signed-off-by)(?: (?:line|trailer|footer)s?)? ${MESSAGES}$`,
      'i',
    ),
    ([literal = '']) => [{ kind: 'message', pattern: `(?i)${escapeRegExp(unquoted(literal))}`, on: ['commit', 'pr'] }],
  ],
  // use the WebFetch tool
  [
    /^(?:use|call) (?:the )?`?(mcp__\w+|Web(?:Fetch|Search)|[A-Z]\w+(?=`? tool))`?(?: tool)?$/,
    ([tool = '']) => [{ kind: 'tool', tool }],
  ],
  // connect to db.example.com
  [
    /^(?:connect to|ssh (?:in)?to|contact|call(?= \S+\.(?:com|net|org|io|internal)`?$)) `?([\w-]+(?:\.[\w-]+)+)`?$/i,
    ([host = '']) => [{ kind: 'host', host }],
  ],
  // commit .env files
  [
    /^commit (?:the |any )?`?([\w./-]+)`?(?: files?)?$/i,
    ([file = '']) => (looksLikePath(file) ? [git('add', file)] : undefined),
  ],
  [/^deploy(?:s|ing)?( to prod(?:uction)?)?$/i, ([target]) => [{ kind: 'deploy', onlyProduction: Boolean(target) }]],
]

function wholePhrase(phrase: string): Check[] | undefined {
  for (const [pattern, read] of PHRASES) {
    const checks = pattern.test(phrase) && read(pattern.exec(phrase)?.slice(1) ?? [])
    if (checks) return checks
  }
  return undefined
}

const VERB = new RegExp(
  `^(${FILE_VERB}(?:(?:,| or| and|, or) ${FILE_VERB})*|us(?:e|ing)|run(?:ning)?|call|invoke|execute|pass|set) (.+)$`,
  'i',
)

function objectChecks(verb: string, object: string, previous?: Check): Check[] {
  if (/^`?(HUSKY|LEFTHOOK)=0`?$/.test(object)) return [{ kind: 'skips-hooks' }]
  if (verb && !/^(us|run|call|invoke|execute|pass|set)/i.test(verb)) {
    const onlyRemoves = itemsOf(verb).every((one) => /^(delet|remov)/i.test(one))
    return pathIn(object, /read|open|access/i.test(verb) ? [...CHANGES, 'read'] : onlyRemoves ? ['delete'] : CHANGES)
  }
  // Without a verb, "never guess" and "never make assumptions" are prose.
  const isNamed = /^[`-]/.test(object) || isKnownProgram(object.toLowerCase().replace(/ .*/, ''))
  if (!verb && (/^(make|go|find|sleep|kill|bundle)\b/i.test(object) || !isNamed)) return []
  // "git stash or reset", but not "git reset or rm"
  const name = unquoted(object).replace(/ .*/, '')
  const followsGit =
    previous?.kind === 'command' && previous.program === 'git' && isOwnVerb(name) && !isKnownProgram(name)
  const checks = commandIn(followsGit ? `git ${unquoted(object)}` : object, /^(run|invoke|execute)/i.test(verb))
  // Whoever rules out `--no-verify` means `HUSKY=0` too.
  return checks.map((check) => (check.words.includes('--no-verify') ? { kind: 'skips-hooks' } : check))
}

/** The checks for what follows "never" or "don't". In "edit a/ or b/ or run c", an item without a verb takes the last. */
export function prohibited(stated: string): Check[] {
  const phrase = stated.replace(/^(?!(?:skip|bypass|disabl))(.+)$/i, (all) => all.replace(TO_SKIP_HOOKS, ''))
  if (CONDITION.test(phrase.replace(/`[^`]*`|\binside\b/g, ''))) return []
  const whole = wholePhrase(phrase)
  if (whole) return whole

  const [, leading = '', objects = phrase] = VERB.exec(phrase) ?? []
  const items = itemsOf(objects)
  const checks: Check[] = []
  let verb = leading
  for (const [index, item] of items.entries()) {
    const [, ownVerb, object = item] = (index > 0 && VERB.exec(item)) || []
    verb = ownVerb ?? verb
    const own = (index > 0 || !verb ? wholePhrase(item) : undefined) ?? wholePhrase(`${verb} ${object}`)
    const found = own ?? objectChecks(verb, object, checks.at(-1))
    if (!found.length) return []
    checks.push(...found)
  }
  return checks
}
