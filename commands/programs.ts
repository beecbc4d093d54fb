import { gitOf, onlyViewsRepository } from './git.js'
import { valuesOf } from './options.js'
import { isCmdlet } from './powershell/cmdlets.js'
import type { ShellCommand } from './shell/command.js'

const GREP = 'grep egrep rg'

/** What programs have in common. Each row's comment is why that matters. */
const TRAITS = {
  // `cd app && npm test` is about `npm test`.
  glue: 'cd pushd popd echo printf true false : sleep wait export set unset exit pwd date',
  // An error in the output of `cat build.log` is not cat's.
  views:
    `${GREP} ag cat bat ls tree find fd head tail less wc sort uniq cut tr awk sed jq yq diff cmp file stat du df which ` +
    'type command whereis test [ ps lsof env printenv basename dirname realpath readlink xxd od nl column strings ' +
    'whoami uname journalctl Get-Date Get-Member Group-Object Get-Service',
  // `echo deploy to prod.example.com` deploys nothing and reaches no host.
  handlesText:
    `${GREP} fgrep ag echo printf cat tee sed awk jq head tail less wc sort diff ls find man which type test [ cd ` +
    'mkdir touch cp mv rm chmod sh bash zsh eval advisor',
  searches: `${GREP} fgrep ag ack`,
  // In `grep src/a b`, `src/a` is no path. Lesson ids depend on this row and the next two.
  takesPattern: `${GREP} ag sed awk jq`,
  // `grep -oP` is `grep -o -P`.
  bundlesOptions: `${GREP} cat ls sed sort cp du stat ps tar date diff xargs readlink base64`,
  // `du -h src` names no host.
  hNamesNoHost: 'grep egrep du df ls sort',
  // `cat a.txt` fails without the file, and `touch a.txt` does not.
  needsItsFiles: `${GREP} cat ls cd head tail wc sed awk find jq diff source stat`,
  // `wc big.log` works on a file that is too large to read.
  measuresFiles: 'wc ls stat file du git cp mv',
  // `grep x a` exits 1 for "no match".
  answersByStatus: `${GREP} diff cmp test [`,
  // After `source .venv/bin/activate`, `python` may be found.
  changesPath: 'source . nvm conda eval',
  // `export A=1 && make` differs from `make`.
  setsUpShell: 'source . nvm conda eval export',
  // What `sed -i s/a/b/ f` writes stands in its script, and what `cp a f` writes in another file.
  editsByScript: 'sed gsed perl jq yq awk',
  copies: 'cp mv cat install',
  listsFiles: 'ls find fd tree',
  // `make | tail` is about `make`.
  trimsOutput: 'head tail',
  printsWords: 'echo printf',
  nodePackages: 'npm pnpm yarn bun',
  // `tsc a.ts` does not read tsconfig.json.
  ignoresSettingsForFiles: 'tsc tsgo vue-tsc',
  // `make` without a Makefile may stand for a build with one of the next row.
  readsMakefile: 'make gmake',
  buildsWithoutMake: 'cmake ninja meson',
  buildsForJvm: 'mvn gradle sbt mill ant',
  // `make -f ci.mk`
  fNamesManifest: 'make mvn docker docker-compose',
  // `cargo nextest` is unknown until it is installed.
  takesPlugins: 'cargo git gh docker kubectl helm dotnet brew poetry gem conda az heroku vagrant',
  downloads: 'curl wget fetch http https xh aria2c',
  // A URL in `gh pr create --body …` is prose.
  forge: 'git gh glab',
  containers: 'docker docker-compose podman',
  kubernetes: 'kubectl helm oc k9s',
  // They take `exec box COMMAND`.
  entersContainers: 'docker docker-compose podman kubectl oc lxc multipass',
  // `sudo make install`
  escalates: 'sudo doas su pkexec runuser',
}

export type Trait = keyof typeof TRAITS

const PROGRAMS = new Map(Object.entries(TRAITS).map(([trait, names]) => [trait, new Set(names.split(' '))]))

export const hasTrait = (program: string, trait: Trait): boolean => PROGRAMS.get(trait)?.has(program) === true

export const isShell = (program: string): boolean => /^((ba|z|da|k|mk|a|c|tc)?sh|fish|\$\{SHELL\})$/.test(program)

/** A shell, or `source`, which runs a script in the current one. */
export const isSourcing = (program: string): boolean => isShell(program) || program === 'source' || program === '.'

export const isPowerShell = (program: string): boolean => program === 'pwsh' || program === 'powershell'

export const isInterpreter = (program: string): boolean =>
  /^(python[\d.]*|py|node|bun|deno|ruby|perl|php)$/.test(program)

/** A command without its wrappers and quotes: `sudo rm "a"` is `rm a`. */
export const spelled = ({ program, argv }: ShellCommand): string => [program, ...valuesOf(argv)].join(' ')

/** `['CI=1']` for the `env` of `CI=1 make`. */
export const asAssignments = (env: ShellCommand['env']): string[] => Object.entries(env).map((pair) => pair.join('='))

const MAX_MATCHED_LENGTH = 1000

/** As much of `spelled` as a table's patterns are tried on, which bounds their time. */
export const startOf = (command: ShellCommand): string => spelled(command).slice(0, MAX_MATCHED_LENGTH)

/** `terraform destroy --help` and `npm publish --dry-run` do nothing. */
export const onlyRehearses = ({ argv }: ShellCommand): boolean =>
  argv.some(({ value }) => /^--(help|dry-?run)/.test(value))

/** The arguments as written that are not options. Git's start at its verb. */
export function operandsOf(command: ShellCommand): string[] {
  const git = gitOf(command, command.args)
  const words = git ? [git.verb, ...valuesOf(git.words)] : valuesOf(command.args)
  return words.filter((word) => !word.startsWith('-'))
}

export const writesFile = ({ redirects }: ShellCommand): boolean =>
  redirects.some(({ operator, target }) => /^&?>[>|]?$/.test(operator) && target.value !== '/dev/null')

export const keepsOutput = (command: ShellCommand): boolean => writesFile(command) || command.program === 'tee'

/** It does no work of its own, as `cd` and `echo` do not, unless it writes a file. */
export const isGlue = (command: ShellCommand): boolean =>
  (!command.program || hasTrait(command.program, 'glue')) && !writesFile(command)

/** `[ -f a ]` and `ls a` tell whether a file is there. `ls -l a` is asked for more. */
export const testsForFile = ({ program, argv }: ShellCommand): boolean =>
  /^(test|\[)$/.test(program) || (program === 'ls' && argv.length === 1)

export const onlyHandlesText = ({ program }: ShellCommand): boolean => hasTrait(program, 'handlesText')

/** In `find . -exec grep -e -delete {} ;` and `find -name -delete`, the word is no action of find's. */
export const findDeletes = ({ program, argv }: ShellCommand): boolean =>
  program === 'find' &&
  /\0-delete(\0|$)/.test(
    ['', ...valuesOf(argv)]
      .join('\0')
      .replace(/\0-(exec|ok)(dir)?\0.*?(\0[;+](?=\0|$)|$)|\0-i?(name|path)\0[^\0]*/gs, ''),
  )

const VIEWING_VERB = /^(view|list|ls|logs|status|diff|show|get|describe|search|info|checks|watch)$/

/** It only shows what is there, so error text in its output may be someone else's. */
export function onlyViews(command: ShellCommand): boolean {
  const { program, args } = command
  if (writesFile(command)) return false
  if (isGlue(command)) return true
  if (hasTrait(program, 'views')) {
    return !findDeletes(command) && !(program === 'sed' && args.some(({ value }) => /^(-i|--in-place)/.test(value)))
  }
  if (program === 'git') return onlyViewsRepository(command)
  if (!/^(gh|glab|docker|kubectl|npm)$/.test(program)) return false
  const [first = '', second = ''] = operandsOf(command)
  if (program === 'gh' && first === 'api') return !args.some(({ value }) => /^(-[XfF]|--method|--field)/.test(value))
  return VIEWING_VERB.test(first) || VIEWING_VERB.test(second)
}

/** "Always use" one of a group rules out the others. */
const RIVALS = [
  ['npm', 'pnpm', 'yarn', 'bun'],
  ['pip', 'uv', 'poetry', 'pipenv'],
  ['docker', 'podman'],
  ['terraform', 'tofu'],
  ['jest', 'vitest'],
]

const KNOWN = new Set([
  ...RIVALS.flat(),
  ...(
    'ansible apt apt-get awk aws az bash biome black brew bundle bunx cargo cat cdk chmod chown cmake composer conda cp ' +
    'curl dd deno dnf docker-compose dotnet egrep eslint eval fd find flake8 fly gcc gcloud gem gh git go gofmt gradle ' +
    'grep helm heroku kill killall kubectl lerna ls make mocha mongo mongosh mv mvn mypy mysql nano netlify node npx nvm ' +
    'perl php pip3 pipx pkill prettier prisma psql pulumi pylint pytest python python2 python3 rails rake redis-cli rg ' +
    'rm rsync ruby ruff scp sed sh sleep sqlite3 ssh sudo systemctl tar tox ts-node tsc tsx vercel vim webpack wget ' +
    'wrangler xargs yum'
  ).split(' '),
])

/** A word that is taken for a program even in prose. */
export const isKnownProgram = (word: string): boolean => KNOWN.has(word) || isCmdlet(word)

export const rivalsOf = (program: string): string[] =>
  RIVALS.find((group) => group.includes(program))?.filter((rival) => rival !== program) ?? []

/** `mvn` and `gradle`, but not `cargo` and `go`. Make is tied to no language. */
export const mayBuildSameCode = (first: string, second: string): boolean =>
  hasTrait(first, 'readsMakefile') ||
  rivalsOf(first).includes(second) ||
  (hasTrait(first, 'buildsForJvm') && hasTrait(second, 'buildsForJvm'))

/** A rule that names `pip` or `python` also means `pip3` or `python3.12`. */
export const isSameProgram = (named: string, run: string): boolean =>
  named === run || (/^(pip|python)$/.test(named) && run.replace(/[\d.]+$/, '') === named)

const SYNONYMS = [
  ['-f', '--force'],
  ['-r', '-R', '--recursive'],
  ['-g', '--global'],
  ['-A', '--all'],
  ['-a', '--all'],
  ['install', 'i'],
]

export const spellingsOf = (word: string): string[] => [
  ...new Set([word, ...SYNONYMS.filter((group) => group.includes(word)).flat()]),
]
