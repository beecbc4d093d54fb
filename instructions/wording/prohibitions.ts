import { isKnownProgram } from '../../commands/programs.js'
import type { Check } from '../checks/check.js'

const NOT_PROGRAMS =
  /^(all|any|it|this|that|them|var|let|const|null|undefined|goto|class|enum|global|print|emoji|jargon|slang|markdown|inheritance|recursion|reflection|force|root|regex|prod|production|staging|main|master|\w+(s|ing))$/

/** An unknown lower-case word could be a tool. "Never use mocks" or "never use var" must not become a check. */
const mayBeProgram = (word: string): boolean => /^[a-z][a-z\d_-]*(\.(sh|py))?$/.test(word) && !NOT_PROGRAMS.test(word)

/** Words after which a rule holds only sometimes, which no check can judge. */
export const CONDITION = /\b(unless|except|without|before|after|when|while|if|until|outside|inside|during)\b/i
const PROSE =
  /^(the|an?|in|into|on|onto|against|for|to|with|from|at|as|of|by|that|which|when|unless|except|without|before|after|if|flag|option)$/i

const bare = (text: string): string => text.replace(/^[`"'“‘(]+|[`"'”’),]+$/g, '')
const itemsOf = (text: string): string[] => text.split(/\s*,\s*(?:or |and |nor )?|\s+(?:or|and|nor)\s+/)

/** The command that a phrase names, such as "`git push -f`", "npm install" or "the --no-verify flag". */
export function commandIn(phrase: string): Check[] {
  const text = phrase.replace(/^the\s+|\s+(command|flag|option|cli)s?$/gi, '').replace(/\s+with\s+(?=`?-)/, ' ')
  const quoted = /^`[^`]+`$/.test(text)
  const [first = '', ...rest] = text.split(/\s+/).map(bare)
  if (/^--?\w/.test(first)) return [{ kind: 'command', words: [first] }]
  const program = isKnownProgram(first.toLowerCase()) ? first.toLowerCase() : first.replace(/.*\//, '')
  const plausible =
    isKnownProgram(program) || (quoted ? /^[\w.-]+$/.test(program) : !rest.length && mayBeProgram(program))
  if (!plausible || (!quoted && rest.some((word) => PROSE.test(word)))) return []
  return [{ kind: 'command', program, words: rest }]
}

function pathIn(phrase: string, stated: 'change' | 'remove' | 'any'): Check[] {
  const access = stated === 'change' && /\b(existing|applied) /i.test(phrase) ? 'rewrite' : stated
  const lead =
    /^((the|any|all|our|existing|applied|generated)\s+)*((files?|anything|code|things)\s+)?((in|under|inside|within|to|from|into)\s+)?(the\s+)?/i
  const [, name = '', noun = ''] =
    /^(\S+)(?:\s+(folders?|director(?:y|ies)|dirs?|files?))?$/i.exec(phrase.replace(lead, '')) ?? []
  const pattern = bare(name)
  if (/^\.\w+$/.test(pattern) && noun === 'files') return [{ kind: 'path', pattern: `*${pattern}`, access }]
  if (/^lock-?files?$/i.test(pattern + noun))
    return [{ kind: 'path', pattern: '{*.lock,*-lock.json,*-lock.yaml}', access }]
  const isPath =
    /[/.*]/.test(pattern) ||
    /^(folder|dir)/i.test(noun) ||
    name.startsWith('`') ||
    /^(migrations|vendor|node_modules|dist|\w+file|README|LICENSE|CHANGELOG)$/.test(pattern)
  return pattern && isPath ? [{ kind: 'path', pattern: pattern.replace(/^[A-Z]+$/, '$&{,.*}'), access }] : []
}

function branchesIn(phrase = ''): string[] | undefined {
  const names = itemsOf(
    phrase.replace(/\bthe\s+|\s+branch(es)?\b/gi, '').replace(/^main\/master$/, 'main or master'),
  ).map(bare)
  if (names.some((name) => /\s/.test(name))) return undefined
  return names.flatMap((name) => (name === 'default' ? ['main', 'master'] : name.replace(/^origin\//, '') || []))
}

const FORCE_PUSH = /^(?:(?:use|do|run) (?:an? )?)?(?:git )?force[- ]?push(?:es|ing)?(?: (?:to|on|over) (.+))?$/i
const ON_BRANCH =
  /^(?:git )?((?:push|commit)\w*(?: or (?:push|commit)\w*)?)(?: (?:code|changes|anything|straight))* (?:to|on|onto|into) (.+)$/i
const GIT_VERBS = new Map([
  ['push', ['push']],
  ['commit', ['commit']],
  ['rebase', ['rebase']],
  ['stash', ['stash']],
  ['amend', ['commit', '--amend']],
])
const FILE_VERB =
  '(?:hand-|make (?:any )?)?(?:edit|modif|chang|touch|writ|alter|updat|overwrit|delet|remov|read|open|access)(?:e|y|ing|ying|es|s)?'
const ON_FILES = new RegExp(`^(${FILE_VERB}(?:(?:,| or| and|, or) ${FILE_VERB})*) (.+)$`, 'i')

function namedThing(phrase: string): Check | undefined {
  const [, tool] =
    /^(?:use|call) (?:the )?`?(mcp__\w+|Web(?:Fetch|Search)|[A-Z]\w+(?=`? tool))`?(?: tool)?$/.exec(phrase) ?? []
  if (tool) return { kind: 'tool', tool }
  const [, host] = /^(?:connect to|ssh (?:in)?to|call|contact) `?([\w-]+(?:\.[\w-]+)+)`?$/i.exec(phrase) ?? []
  if (host) return { kind: 'host', host }
  const [, file] = /^commit (?:the |any )?`?([\w/-]*\.[\w./-]+)`?(?: files?)?$/i.exec(phrase) ?? []
  if (file) return { kind: 'command', program: 'git', words: ['add', file] }
  const deploy = /^deploy(?:s|ing)?( to prod(?:uction)?)?$/i.exec(phrase)
  return deploy ? { kind: 'deploy', onlyProduction: Boolean(deploy[1]) } : undefined
}

/** The checks for what follows "never" or "don't". */
export function prohibited(phrase: string): Check[] {
  if (CONDITION.test(phrase.replace(/`[^`]*`|\binside\b/g, ''))) return []
  const force = FORCE_PUSH.exec(phrase)
  if (force) return [{ kind: 'force-push', branches: branchesIn(force[1]) ?? [] }]
  const [, verbs = '', targets] = ON_BRANCH.exec(phrase) ?? []
  const branches = targets ? branchesIn(targets) : undefined
  if (branches) {
    return (['push', 'commit'] as const)
      .filter((verb) => verbs.toLowerCase().includes(verb))
      .map((verb) => ({ kind: 'branch', verb, branches }))
  }
  const words = GIT_VERBS.get(phrase.toLowerCase().replace(/ (commits?|changes|anything)$/, ''))
  if (words) return [{ kind: 'command', program: 'git', words }]

  const named = namedThing(phrase)
  if (named) return [named]
  const [, actions, files] = ON_FILES.exec(phrase) ?? []
  if (actions && files) {
    const onlyRemoves = itemsOf(actions).every((verb) => /^(delet|remov)/i.test(verb))
    const access = /read|open|access/i.test(actions) ? 'any' : onlyRemoves ? 'remove' : 'change'
    return itemsOf(files).flatMap((item) => pathIn(item, access))
  }
  const [, verb = '', objects = ''] =
    /^(?:(us(?:e|ing)|run(?:ning)?|call|invoke|execute|pass) )?(.+)$/i.exec(phrase) ?? []
  // Without a verb, "never guess" and "never make assumptions" are prose.
  const isProse = (item: string) =>
    !verb &&
    (/^(make|go|find|sleep|kill|bundle)\b/i.test(item) ||
      !(/^[`-]/.test(item) || isKnownProgram(item.toLowerCase().replace(/ .*/, ''))))
  return itemsOf(objects).flatMap((item) => (isProse(item) ? [] : commandIn(item)))
}
