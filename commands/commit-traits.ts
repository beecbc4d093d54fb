// What a hook may ask of a commit, a pull request or a branch, as far as the command line shows it.
import { branchSwitchedTo, gitOf } from './git.js'
import { messageOf } from './messages.js'
import type { ShellCommand } from './shell/command.js'
import { isDefaultBranch } from './step-traits.js'

const SIGNED = 'a Signed-off-by trailer'
const TYPE = /^([a-z]+)(?:\(([^)]+)\))?!?: /
const OPENING = /^(?:(?:\[[^\]]+\]|[A-Z][A-Z\d]+-\d+:?|[\w-]+(?:\([^)]+\))?!?:) )*/
const LENGTHS = [50, 60, 65, 70, 72, 80, 100]

export const ABOUT_MESSAGES =
  /message|msg|subject|title|header|branch|ticket|issue|sign|DCO|trailer|footer|author|convention|direct(?:ly)?\b|protected|\b(?:main|master)\b|commits? (?:must|need|should)/i

/** The words by which a hook speaks of each trait. The first row that fits a trait counts, and comes before later ones. */
export const TRAIT_WORDS: [trait: RegExp, words: RegExp][] = [
  [
    /^the branch /,
    /protect|direct(?:ly)?\b|not allowed|forbid|(?:on|to|a|feature) \W?(?:branch|main|master)|no-commit-to/i,
  ],
  [/in the branch/, /^(?=.*\bbranch\b).*(?:nam(?:e|ing)|prefix|pattern|match|start|format|convention|\w\/)/i],
  [/Signed-off-by/, /sign|DCO/i],
  [/ticket/, /ticket|issue|jira|\bkey\b|reference|[A-Z]{2,}-/i],
  [/^a type/, /type|conventional|feat\b|format|prefix/i],
  [/^a scope/, /scope/i],
  [/trailer/, /[Tt]railer|[Ff]ooter|[Cc]o-?[Aa]uthor|attribution|['"`][A-Z][\w-]+:|[A-Z][\w-]+: [<‹]|\bline\b/],
  [/-case/, /case|capital/i],
  [/at most/, /long|length|char/i],
  [/full stop/, /stop|period|dot/i],
  [/body/, /body|description|explain/i],
  [/^the type/, /type/i],
  [/^the scope/, /scope/i],
  [/tag/, /tag|prefix|bracket|start|begin/i],
]

function traitsOfText(text: string): string[] {
  const [subject = '', ...body] = text.split('\n')
  const [, type, scope] = TYPE.exec(subject) ?? []
  const first = subject.replace(OPENING, '').charAt(0)
  const trailers = body.flatMap((line) => /^([A-Z][\w-]+): \S/.exec(line)?.[1] ?? [])
  const traits = [
    /^\[?(?:[A-Z][A-Z\d]+-|#)\d+/.test(subject) && 'a ticket at the start',
    /\b[A-Z][A-Z\d]+-\d+\b|#\d+/.test(text) && 'a ticket',
    type && 'a type such as `fix:`',
    type && `the type ${type}`,
    scope && 'a scope',
    scope && `the scope ${scope}`,
    /^\[[^\]]+\]|^[\w/-]+: /.test(subject) && 'a tag at the start',
    first !== first.toUpperCase() && 'a lower-case subject',
    first !== first.toLowerCase() && 'an upper-case subject',
    subject.endsWith('.') && 'a full stop',
    body.some((line) => line.trim()) && 'a body',
    ...trailers.map((name) => `a ${name.charAt(0)}${name.slice(1).toLowerCase()} trailer`),
    ...LENGTHS.map((length) => subject.length <= length && `a subject of at most ${length} characters`),
  ]
  return traits.filter((trait) => typeof trait === 'string')
}

/** Nothing where the line does not hold the message, as for `--amend --no-edit`. */
export function traitsOfMessage(command: ShellCommand): string[] | undefined {
  const { text, files } = messageOf(command) ?? {}
  if (!text || files?.length || text.startsWith('${')) return undefined
  return [...traitsOfText(text), ...(gitOf(command)?.options.has('-s', '--signoff') ? [SIGNED] : [])]
}

/** The option that gives a commit this trait, where one does. */
export const optionGiving = (trait: string): string | undefined => (trait === SIGNED ? '-s' : undefined)

/** Hooks that check branch names let `main` through, so it has every trait that they ask for. */
export function traitsOfBranch(branch: string): string[] {
  const exempt = isDefaultBranch(branch)
  const traits = [
    `the branch ${branch}`,
    (exempt || branch.includes('/')) && 'a prefix in the branch name',
    (exempt || /\d/.test(branch)) && 'a number in the branch name',
    (exempt || !/[A-Z_]/.test(branch)) && 'only lower case in the branch name',
    branch.includes('/') && `${branch.split('/', 1)[0]}/ in the branch name`,
  ]
  return traits.filter((trait) => typeof trait === 'string')
}

/** The branch that the last of these commands works on. A push works on the one that it is sent to. */
export function branchAfter(commands: ShellCommand[], startedOn?: string): string | undefined {
  const last = commands.at(-1)
  if (!last || !(gitOf(last) ?? messageOf(last)) || last.directories.length || gitOf(last)?.folders.length)
    return undefined
  const gits = commands.flatMap((command) => gitOf(command) ?? [])
  const push = gitOf(last)?.verb === 'push' ? gitOf(last) : undefined
  const refspec = push?.operands[1]
  if (push?.options.has('--tags')) return undefined
  if (refspec && refspec !== 'HEAD') return refspec.replace(/^(?:.*:|\+)?(?:refs\/heads\/)?/, '')
  const renamed = gits.findLast(({ verb, options }) => verb === 'branch' && options.has('-m', '-M', '--move'))
  return renamed?.operands.at(-1) ?? branchSwitchedTo(gits) ?? startedOn
}

/** Whether a line's commit may hold code: it is no rewording, and adds more than prose. */
export function commitsCode(commands: ShellCommand[]): boolean {
  const gits = commands.flatMap((command) => gitOf(command) ?? [])
  const commit = gits.findLast(({ verb }) => verb === 'commit')
  const added = gits.filter(({ verb }) => verb === 'add').map(({ operands }) => operands)
  if (commit?.options.has('-a', '--all')) return true
  if (!added.length) return !commit?.options.has('--amend', '--allow-empty')
  return added.some((paths) => !paths.length || paths.some((path) => !/\.(?:md|txt|rst)$|^docs?\b/.test(path)))
}

export function changesBranch(command: ShellCommand): boolean {
  const git = gitOf(command)
  return git !== undefined && (branchSwitchedTo([git]) !== undefined || git.verb === 'branch')
}

/** The command with no more of its message than shows the form: the subject and any trailers. */
export function withShortMessage(command: ShellCommand, head: string[]): string | undefined {
  const [subject, ...body] = messageOf(command)?.text.split('\n') ?? []
  if (!subject || !command.text.includes('\n')) return undefined
  const pieces = [subject, ...body.filter((line) => /^[A-Z][\w-]+: \S/.test(line) && !/^Co-authored/i.test(line))]
  const option = gitOf(command) ? '-m' : '--title'
  return [
    ...head,
    ...pieces.slice(0, gitOf(command) ? 3 : 1).map((piece) => `${option} ${JSON.stringify(piece)}`),
  ].join(' ')
}

const HOOK_FILE = /(?:hooks|\.husky)\/(?:pre-commit|commit-msg|\*)$/

/** `cat .git/hooks/pre-commit` */
export const showsHook = ({ program, argv }: ShellCommand): boolean =>
  /^(?:cat|head|tail)$/.test(program) && argv.some(({ value }) => HOOK_FILE.test(value))
