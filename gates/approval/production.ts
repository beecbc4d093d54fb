import { join } from 'node:path'
import { onlyHandlesText, type ReadCall, spelled } from '../../commands/call.js'
import { isListed } from '../../commands/command-patterns.js'
import { deploysToProduction, namesProduction } from '../../commands/deploys.js'
import { hostOf, hostsOf } from '../../commands/hosts.js'
import { matchesText } from '../../commands/patterns.js'
import type { GatesSettings } from '../../settings/gates.js'
import { readText } from '../../settings/read-text.js'
import { textOf } from '../../toolcall/parameters.js'
import type { ShellCommand } from '../../toolcall/shell/command.js'
import { readOptions, valuesOf } from '../../toolcall/shell/options.js'

export interface ProductionMatch {
  rule: 'deploy' | 'host' | 'context'
  /** The command, host or context that matched. */
  subject: string
  command: string
}

const CONTEXT_OPTIONS = '--context --kube-context --namespace --profile --project --env --environment --stage --app'
const CONTEXT_VARIABLES = /^(AWS_PROFILE|KUBE_?CONTEXT|KUBECONFIG|TF_WORKSPACE|DOCKER_CONTEXT|RAILS_ENV|STAGE)$/

function contextsOf(command: ShellCommand, home: string): string[] {
  const { program, argv, env } = command
  const kubernetes = /^(kubectl|helm|oc|k9s)$/.test(program)
  const valued = kubernetes ? `-n ${CONTEXT_OPTIONS}` : CONTEXT_OPTIONS
  const options = readOptions(argv, { valued })
  const implied = kubernetes && !options.has('--context', '--kube-context') && options.operands[0]?.value !== 'config'
  const current = implied
    ? /^current-context:\s*"?([^\s"]+)/m.exec(readText(join(home, '.kube/config')).text ?? '')
    : null
  const selected = /^(?:kubectx|kubectl config use-context|terraform workspace select|docker context use) (\S+)/.exec(
    spelled(command),
  )
  return [
    ...(/^(cargo|npm|pnpm|yarn|webpack|vite)$/.test(program) ? [] : valuesOf(options.values(...valued.split(' ')))),
    ...Object.entries(env).flatMap(([name, value]) => (CONTEXT_VARIABLES.test(name) ? [value] : [])),
    ...[current, selected].flatMap((match) => match?.[1] ?? []),
  ]
}

/** Each list that the user leaves out falls back on what is named for production. */
export function productionMatches(
  { call, commands, places }: ReadCall,
  settings: GatesSettings['approval'],
): ProductionMatch[] {
  const among = (patterns: string[] | undefined) => (name: string) =>
    patterns ? patterns.some((pattern) => matchesText(pattern, name)) : namesProduction(name)
  const url = textOf(call.parameters.url) ?? ''
  const fetched = hostOf(url)
  if (fetched && among(settings.hosts)(fetched)) return [{ rule: 'host', subject: fetched, command: url }]

  return commands.flatMap((command): ProductionMatch[] => {
    const line = spelled(command)
    const deploys = settings.commands ? isListed(command, settings.commands, places) : deploysToProduction(command)
    if (deploys) return [{ rule: 'deploy', subject: line, command: command.text }]
    if (onlyHandlesText(command) || /^(git|gh)$/.test(command.program)) return []
    const host = hostsOf(command).find(among(settings.hosts))
    const subject = host ?? contextsOf(command, places.home).find(among(settings.contexts))
    return subject ? [{ rule: host ? 'host' : 'context', subject, command: command.text }] : []
  })
}
