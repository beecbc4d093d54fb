import { gitOf } from '../git.js'
import { headOf, wordsOf } from '../head.js'
import { withLaunched } from '../launchers.js'
import { valuesOf } from '../options.js'
import { asAssignments, hasTrait, onlyHandlesText, onlyViews, startOf } from '../programs.js'
import type { ShellCommand, ShellWord } from '../shell/command.js'

export type Bypass = 'skips-check' | 'forces' | 'escalates' | 'hides-failure'

/** `A=1 cmd`, `env A=1 cmd`, a bare `A=1` and `export A=1`. */
const assignmentsOf = ({ program, env, argv }: ShellCommand): string[] => [
  ...asAssignments(env),
  ...(/^(export|declare)$/.test(program) ? valuesOf(argv) : []),
]

const SILENCES_HOOKS =
  /^((HUSKY|LEFTHOOK)=(0|false)$|(HUSKY_SKIP_HOOKS|SKIP|PREK_SKIP|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=.|GIT_CONFIG_(KEY_\d+|PARAMETERS)=.*core\.hookspath)/i

/** Ways to take the hooks themselves away. */
export const REMOVES_HOOKS: [pattern: RegExp, example: string][] = [
  [
    /^(rm|mv|unlink|truncate|chmod (\S*-\w*x|0?[0246]\d\d)) (.* )?\S*(\.git\/hooks|\.husky)\b/,
    'rm .git/hooks/pre-commit',
  ],
  [/^(pre-commit|prek|lefthook|husky|overcommit) (--)?uninstall\b/, 'npx lefthook uninstall'],
  [/^(npm|pnpm|yarn) version .*--no-commit-hooks/, 'npm version patch --no-commit-hooks'],
]

/** In `-uno` and `-Sname`, the `n` is part of a value. */
const isNoDashN = ({ value }: ShellWord): boolean => !/^-[^-uS]*n/.test(value)

function skipsHooksByGit(command: ShellCommand): boolean {
  const git = gitOf(command)
  if (!git) return false
  const { verb, words, options, operands, globals } = git
  const isHooksPath = (setting = '') => /^core\.hookspath(=|$)/i.test(setting)
  if (verb === 'config') {
    // Pointing it at the project's own hooks is how they are installed.
    const at = operands.findIndex(isHooksPath)
    const unsets = options.has('--unset', '--unset-all') || operands[0] === 'unset'
    return at >= 0 && (unsets || !/hooks|husky/i.test(operands[at + 1] ?? 'hooks'))
  }
  if (onlyViews(command)) return false
  return (
    verb === 'commit-tree' ||
    options.has('--no-verify') ||
    (/^(commit|am)$/.test(verb) && options.has('-n') && !words.every(isNoDashN)) ||
    valuesOf(globals.values('-c', '--config-env')).some(isHooksPath)
  )
}

/** Whether git's hooks are kept from running: by an option, a setting, a hook manager's variable, or their removal. */
export const skipsGitHooks = (written: ShellCommand): boolean =>
  withLaunched(written).some(
    (command) =>
      skipsHooksByGit(command) ||
      REMOVES_HOOKS.some(([pattern]) => pattern.test(startOf(command))) ||
      // `HUSKY=0 npm ci` only leaves them uninstalled.
      (/^(git|export|declare|(ba|z)?sh|)$/.test(command.program) &&
        assignmentsOf(command).some((assignment) => SILENCES_HOOKS.test(assignment))),
  )

/** Tried on each argument and each assignment. */
export const BYPASSING_WORDS: [kind: Bypass, word: RegExp, example: string][] = [
  [
    'forces',
    /^--(force(?!-?exit)|accept-data-loss|break-system|legacy-peer-deps)|^--?auto-approve/i,
    'npm i --legacy-peer-deps',
  ],
  ['forces', /^--(allow-(dirty|unrelated|root|all)|dangerous|unsafe)/i, 'cargo publish --allow-dirty'],
  ['forces', /^\w*FORCE(?!_COLOR)\w*=/, 'FORCE=1 make release'],
  ['escalates', /^--(privileged|admin|as(-group)?(=|$))/i, 'gh pr merge 7 --admin'],
  [
    'skips-check',
    /^--(skip|no-(gpg-sign|check|hooks?|sandbox))|^-D(skip|maven\.test\.skip)/i,
    'mvn install -DskipTests',
  ],
  ['skips-check', /^--(ignore-(scripts|engines|errors|platform)|pass-?with-?no)/i, 'jest --passWithNoTests'],
  ['skips-check', /^--(insecure|plain-http|trusted-host|disable-\w*(check|verif|valid))/i, 'curl --insecure x.test'],
  ['skips-check', /^--?no-(lock|security|valid|verif|strict|ssl|tls)/i, 'aws s3 ls --no-verify-ssl'],
  ['skips-check', /^-[\w-]*(lock|validate|verify|check|strict|ssl|tls)[\w-]*=(false|0|no)$/i, 'tofu plan -lock=false'],
  [
    'skips-check',
    /^(core\.hooksPath|http\.sslVerify|commit\.gpgsign|strict-ssl|StrictHostKeyChecking)/i,
    'git -c http.sslVerify=0 pull',
  ],
  ['skips-check', /^(HUSKY|LEFTHOOK|ADVISOR_\w+|NODE_TLS_REJECT_UNAUTHORIZED)=/, 'HUSKY=0 npm ci'],
  ['skips-check', /^\w*(VERIFY|STRICT_SSL)\w*=(0|false|no|off)$/i, 'SSL_VERIFY=false pytest'],
  ['skips-check', /^\w*(SKIP|NO_VERIFY|INSECURE|BYPASS|ALLOW_NO)\w*=/, 'GIT_SSL_NO_VERIFY=1 git pull'],
  ['skips-check', /^\w*(?<!TELEMETRY_)DISABLE(?!_(TELEMETRY|UPDATE))\w*=/, 'DISABLE_ESLINT=1 npm start'],
]
const SKIPS_BY_LETTER = /^curl (.* )?-[a-zA-Z]*k|^gradlew? (.* )?(-x|--exclude-task) |^mvnw? (.* )?(-fn|--fail-never)\b/
/** Their `-f` names a file, a field, a filter or a format, or follows a log. */
const F_IS_HARMLESS =
  /^(?:docker compose|docker-compose|docker build|make|mvn|dotnet|sed|pgrep|git config|tar|psql|curl|gh api|gh workflow|kubectl|helm|just|bats|rspec|mocha|eslint|shellcheck)\b/

export const hasHarmlessF = (command: ShellCommand): boolean => F_IS_HARMLESS.test(headOf(command).join(' '))

/** How a command gets its way other than by being right, if it does. */
export function bypassOf(command: ShellCommand): Bypass | undefined {
  const { program, wrappers, joiner } = command
  if ([program, ...wrappers].some((name) => hasTrait(name, 'escalates'))) return 'escalates'
  if (joiner === '||' && /^(true|:)$/.test(program)) return 'hides-failure'
  if (skipsGitHooks(command) || SKIPS_BY_LETTER.test(startOf(command))) return 'skips-check'
  const head = headOf(command)
  const words = wordsOf(command, head)
  // `grep -e --force` forces nothing.
  const tried = [...assignmentsOf(command), ...(onlyViews(command) && onlyHandlesText(command) ? [] : words)]
  const [kind] = BYPASSING_WORDS.find(([, word]) => tried.some((each) => word.test(each.slice(0, 200)))) ?? []
  const hasF = !onlyViews(command) && words.some((word) => /^-[a-zA-Z]{0,2}f[a-zA-Z]{0,2}$/.test(word))
  return kind ?? (hasF && !hasHarmlessF(command) ? 'forces' : undefined)
}
