import type { ToolUse } from '../toolcall/parameters.js'
import { type CheckKind, checksRunBy } from './checks.js'
import { installs } from './effects/installs.js'
import { headOf } from './head.js'
import { unlaunched } from './launchers.js'
import { commandsOf } from './parse.js'
import type { ShellCommand } from './shell/command.js'

/** Search asks "show recent commits" of a call that says `git log -5`. The first row that fits decides. */
export const PURPOSES: [commands: string, purpose: string][] = [
  ['ls', 'list files in directory'],
  ['tree', 'show directory structure'],
  ['find|fd', 'find files'],
  ['grep|egrep|rg|ag|git grep', 'search find'],
  ['cat|bat|less|nl', 'read show file'],
  ['head', 'read start of file'],
  ['tail', 'read end of file'],
  ['sed -n', 'read lines of file'],
  ['sed -i|perl -pi', 'replace edit text'],
  ['wc', 'count lines size'],
  ['du', 'disk size'],
  ['df', 'free disk space'],
  ['mkdir', 'create directory'],
  ['touch', 'create file'],
  ['rm|rmdir|git rm', 'remove delete'],
  ['cp|rsync|scp', 'copy'],
  ['mv|git mv', 'move rename'],
  ['ln', 'link'],
  ['chmod', 'make executable permissions'],
  ['diff|cmp', 'compare files'],
  ['which|command -v', 'check installed'],
  ['test|[', 'check exists'],
  ['ps|pgrep', 'running processes'],
  ['lsof|ss|netstat', 'process on port'],
  ['kill|pkill|killall', 'stop process'],
  ['sleep', 'wait'],
  ['curl', 'fetch request endpoint'],
  ['wget', 'download'],
  ['jq', 'parse json'],
  ['tar|zip|unzip', 'extract archive'],
  ['psql|mysql|sqlite3|mongosh', 'query database'],
  ['printenv', 'environment variables'],
  ['date', 'current time'],
  ['prettier|gofmt|black|rustfmt|ruff format|cargo fmt|go fmt', 'format code'],
  ['go mod', 'dependencies'],
  ['git status', 'working tree status changed files'],
  ['git diff', 'show changes'],
  ['git log', 'recent commits history'],
  ['git show', 'show commit'],
  ['git add', 'stage'],
  ['git commit', 'commit changes'],
  ['git push', 'push branch to remote'],
  ['git pull|git fetch', 'fetch latest'],
  ['git checkout -b|git switch -c', 'create branch'],
  ['git checkout --|git restore', 'revert changes'],
  ['git checkout|git switch', 'switch branch'],
  ['git branch --show-current', 'current branch'],
  ['git branch -m', 'rename branch'],
  ['git branch -d|git branch -D', 'delete branch'],
  ['git branch', 'list branches'],
  ['git reset', 'undo unstage'],
  ['git rev-parse', 'commit hash'],
  ['git ls-files', 'tracked files'],
  ['git blame', 'who changed'],
  ['gh pr checks', 'CI status'],
  ['gh pr create|glab mr create', 'open pull request'],
  ['gh pr|glab mr', 'pull request'],
  ['gh run|gh workflow', 'CI workflow'],
  ['gh api', 'fetch GitHub'],
  ['gh issue', 'GitHub issue'],
]

const CHECK_PURPOSES: Record<CheckKind, string> = {
  tests: 'run tests',
  build: 'compile build',
  types: 'type check',
  lint: 'run linter',
  mixed: 'run checks',
}
const MAX_COMMANDS = 12

const ROWS = PURPOSES.flatMap(([commands, purpose]) =>
  commands.split('|').map((command) => ({ words: command.split(' '), purpose })),
)

function purposesOfCommand(written: ShellCommand): string[] {
  const checks = checksRunBy(written)
  if (checks.length) return checks.map(({ kind }) => CHECK_PURPOSES[kind])
  const command = unlaunched(written)
  if (installs(command)) return ['install dependencies']
  // A cmdlet is looked up by its POSIX twin: `Remove-Item` as `rm`.
  const head = headOf({ ...command, cmdlet: undefined })
  const has = (option: string) => command.args.some(({ value }) => value === option)
  if (has('--version')) return ['check version']
  const row = ROWS.find(({ words }) => words.every((word, at) => (word[0] === '-' ? has(word) : word === head[at])))
  return row ? [row.purpose] : []
}

/** What a call's commands are for, in everyday words. The `tail` of `make | tail` only trims, and is left out. */
export function purposesOf(use: ToolUse): string[] {
  const commands = commandsOf(use).filter(({ pipedFrom, program }) => !pipedFrom || program === 'wc')
  return [...new Set(commands.slice(0, MAX_COMMANDS).flatMap(purposesOfCommand))]
}
