import { readOptions, valuesOf } from './options.js'
import { hasTrait, spelled } from './programs.js'
import type { ShellCommand } from './shell/command.js'

const URL_HOST = /^(?:[\w-]+=)?[a-z+]+:\/\/(?:[^/@\s]*@)?([\w.-]+)/i

export const hostOf = (url: string): string | undefined => URL_HOST.exec(url)?.[1]

/** The host with its port, in a URL or in `git@host:repo`. */
export const addressOf = (word: string): string | undefined =>
  /^(?:[a-z+]{2,12}:\/\/(?:[^/@]*@)?|\w+@(?=[\w.-]+:))([\w.-]+(?::\d+)?)/.exec(word)?.[1]

/** The hosts that a command addresses: in a URL, after `--host`, or as the target of `ssh` and its like. */
export function hostsOf({ program, argv, env }: ShellCommand): string[] {
  const words = [...valuesOf(argv), ...Object.values(env)]
  // The `h` of `-batch` and `-chdir=infra` is no `-h`. A database's client bundles its options.
  const isLong = (word: string) =>
    /^-[a-gi-z][a-z]{3,}(?:[=-]|$)/.test(word) && !/sql|maria|^pg|redis|mongo/.test(program)
  const options = readOptions(
    argv.filter(({ value }) => !isLong(value)),
    { valued: '-h --host --hostname -p -P -i -o -l -F -J -L -R -e -X -H -d' },
  )
  const operands = valuesOf(options.operands)
  const logins = /^(ssh|sftp|mosh|curl|wget|nc|telnet)$/.test(program)
    ? operands.slice(0, 1)
    : /^(scp|rsync)$/.test(program)
      ? operands.filter((word) => word.includes(':'))
      : []
  return [
    ...words.flatMap((word) => hostOf(word) ?? []),
    ...[...logins, ...valuesOf(options.values('-h', '--host', '--hostname'))].map((login) =>
      login.replace(/^[^/]*@|[:/].*/g, ''),
    ),
  ]
}

export const namesThisMachine = (text: string): boolean => /localhost|127\.0\.0\.1/.test(text)

const CONTEXT_OPTIONS = '--context --kube-context --namespace --profile --project --env --environment --stage --app'
const CONTEXT_VARIABLES = /^(AWS_PROFILE|KUBE_?CONTEXT|KUBECONFIG|TF_WORKSPACE|DOCKER_CONTEXT|RAILS_ENV|STAGE)$/
const SELECTS_CONTEXT = /^(?:kubectx|kubectl config use-context|terraform workspace select|docker context use) (\S+)/
/** `cargo build --profile production` aims at nothing. */
const BUILDS = /^(cargo|npm|pnpm|yarn|webpack|vite)$/

/** The clusters, profiles and environments that a command names. `current` gives kubectl's, for where none is named. */
export function contextsOf(command: ShellCommand, current?: () => string | undefined): string[] {
  const { program, argv, env } = command
  const kubernetes = hasTrait(program, 'kubernetes')
  const valued = kubernetes ? `-n ${CONTEXT_OPTIONS}` : CONTEXT_OPTIONS
  const options = readOptions(argv, { valued })
  const implied = kubernetes && !options.has('--context', '--kube-context') && options.operands[0]?.value !== 'config'
  return [
    ...(BUILDS.test(program) ? [] : valuesOf(options.values(...valued.split(' ')))),
    ...Object.entries(env).flatMap(([name, value]) => (CONTEXT_VARIABLES.test(name) ? [value] : [])),
    ...[implied ? current?.() : undefined, SELECTS_CONTEXT.exec(spelled(command))?.[1]].flatMap((name) => name ?? []),
  ]
}

export const namesProduction = (name: string): boolean =>
  /(^|[^a-z])(prod|production|prd)([^a-z]|$)/i.test(name) && !/(non|pre)-?prod/i.test(name)

export const namesOtherEnvironment = (name: string): boolean =>
  /(^|[^a-z])(dev|development|staging|stage|preview|test|qa|local|sandbox|non-?prod|pre-?prod)([^a-z]|$)/i.test(name)

/** The environment that others depend on, if a text names one: `staging` in `infra/staging`. Lesson ids depend on it. */
export const environmentIn = (text: string): string | undefined =>
  /\b(?:prod|production|live|staging)\b/i.exec(text)?.[0]

/** `RAILS_ENV=test rails db:reset`, `php artisan migrate:fresh --env=testing`. */
export const aimsAtTests = (command: ShellCommand): boolean =>
  Object.entries(command.env).some(
    ([name, value]) => /(_ENV|ENVIRONMENT)$/.test(name) && /^test(ing)?$/i.test(value),
  ) || / --env(ironment)?[= ]test(ing)?( |$)/.test(spelled(command))
