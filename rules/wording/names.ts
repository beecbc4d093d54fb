import { isOwnVerb } from '../../commands/git.js'
import { isKnownProgram } from '../../commands/programs.js'
import type { Check, CheckOf, PathAction } from '../checks/check.js'

const PROSE =
  /^(the|an?|in|into|on|onto|against|for|to|with|from|at|as|of|by|that|which|when|unless|except|without|before|after|if|flag|option|is|are|alone|too|(?!apply)\w+ly)$/i
/** Words of code and prose that a shell knows too: "never use `null`" and "never use `export`" name no program. */
const NOT_PROGRAMS =
  /^(all|any|it|this|that|them|var|let|const|null|nil|undefined|goto|class|enum|global|print|printf|export|import|type|test|time|set|true|false|env|exec|read|return|local|source|alias|declare|wait|date|open|sort|join|split|emoji|jargon|slang|markdown|inheritance|recursion|reflection|force|root|regex|prod|production|staging|main|master|\w+(s|ing))$/
const EXTENSION =
  /\.(json[c5l]?|ya?ml|toml|lock[b]?|[cm]?[jt]sx?|py[i]?|rb|go|rs|java|kts?|swift|[ch](pp)?|cs|php|exs?|dart|sh|sql|mdx?|txt|rst|csv|xml|html?|s?css|vue|svelte|ini|cfg|conf|mod|sum|proto|prisma|graphql|tf|tfvars|tfstate|gradle|properties|plist|pbxproj|csproj|snap|db|sqlite3?|pem|key|po|nix|ipynb|svg|png|(?<!console\.)log)$/i

export const unquoted = (text: string): string => text.replace(/^[`"'“‘(]+|[`"'”’),]+$/g, '')

/** `.env`, `db/` and `package.json` are paths, and `process.env` is not. */
export const looksLikePath = (name: string): boolean =>
  /^[^\s()<>=@]+$/.test(name) && (/^\.\w|[/*]/.test(name) || EXTENSION.test(name))

/**
 * The command that a phrase names, such as "`git push -f`", "npm install" or "the --no-verify flag".
 * An unknown word may be a program or a library, so it counts only if it `isRun`.
 */
export function commandIn(phrase: string, isRun = false): CheckOf<'command'>[] {
  const text = phrase
    .replace(/^(the|any)\s+|\s+(command|flag|option|cli|tool)s?$/gi, '')
    .replace(/`?\s+with\s+(?:the )?`?(?=-)/, ' ')
  const quoted = /^(`[^`]+`|"[^"]+"|'[^']+')$/.test(text)
  // The dots of `git push ...` are dropped.
  // `npm install <package>` gives no check, since a bare `npm install` may be allowed.
  const [first = '', ...rest] = text
    .split(/\s+/)
    .map(unquoted)
    .filter((word) => !/^(\.\.\.|…)$/.test(word))
  if (rest.some((word) => /[|&;<>(){}[\]$]/.test(word)) || (!quoted && /^`.*` /.test(text))) return []
  if (/^--?[a-z]/i.test(first)) return rest.length && !quoted ? [] : [{ kind: 'command', words: [first] }]
  const program = isKnownProgram(first.toLowerCase()) ? first.toLowerCase() : first.replace(/.*\//, '')
  const isProse = (word: string, at: number) =>
    PROSE.test(word) ||
    // "git worktrees", "make targets", "python 2"
    (!at && (/^[a-z]{4,}s$|^[\d.]*\d$/.test(word) || (program === 'git' && /^\w/.test(word) && !isOwnVerb(word))))
  if (!quoted && rest.some(isProse)) return []
  const check = { kind: 'command' as const, program, words: rest }
  // In "never use `eval`", JavaScript's is as likely as the shell's.
  if (isKnownProgram(program)) return program === 'eval' && !isRun ? [] : [check]
  const isScript = /^\.\/|\.(sh|py)$/.test(first)
  if (!(isScript ? /^[\w.-]+$/ : /^[a-z][a-z\d_-]*$/).test(program)) return []
  const isCommand = isScript || rest.some((word) => /^--?[a-z]/.test(word)) || /\s(command|cli)s?$/i.test(phrase)
  if (quoted && (isRun || isCommand)) return [check]
  if (NOT_PROGRAMS.test(program) || (!quoted && rest.length && !isScript)) return []
  return isRun || isCommand ? [check] : []
}

const PATH_LEAD =
  /^((the|any|all|our|existing|applied|(auto-?)?generated)\s+)*((files?|anything|everything|code|things)\s+)?((in|under|inside|within|to|from|into)\s+)?(the\s+)?/i

export function pathIn(phrase: string, stated: PathAction[]): Check[] {
  const on = stated.filter((action) => action !== 'create' || !/\b(existing|applied) /i.test(phrase))
  const [, name = '', noun = ''] =
    /^(\S+)(?:\s+(folders?|director(?:y|ies)|dirs?|files?))?$/i.exec(phrase.replace(PATH_LEAD, '')) ?? []
  const pattern = unquoted(name)
  // ".csv files" have that ending. ".env files" are also `.env.local`.
  if (/^\.\w+$/.test(pattern) && noun === 'files')
    return [{ kind: 'path', pattern: pattern === '.env' ? '{*.env,.env.*}' : `*${pattern}`, on }]
  if (/^lock-?files?$/i.test(pattern + noun)) return [{ kind: 'path', pattern: '{*.lock,*-lock.json,*-lock.yaml}', on }]
  const isPath =
    looksLikePath(pattern) ||
    (/^(folder|dir)/i.test(noun) && !/^(this|that|other|any|parent|current|root|home)$/i.test(pattern)) ||
    // In "don't change `getUser`" the backticks hold code, and in "don't edit files in `legacy`" a folder.
    (name.startsWith('`') && (Boolean(noun) || /\b(files?|anything|everything) (in|under|inside)\b/i.test(phrase))) ||
    /^(migrations|vendor|node_modules|dist|[A-Z][a-z]+file|README|LICENSE|CHANGELOG|CODEOWNERS)$/.test(pattern)
  return pattern && isPath ? [{ kind: 'path', pattern: pattern.replace(/^[A-Z]+$/, '$&{,.*}'), on }] : []
}
