import { join } from 'node:path'
import type { ReadCall } from '../../commands/call.js'
import { isListed } from '../../commands/command-patterns.js'
import { deploysToProduction } from '../../commands/deploys.js'
import { matchesText } from '../../commands/patterns.js'
import { hasTrait, onlyHandlesText, spelled } from '../../commands/programs.js'
import { contextsOf, hostOf, hostsOf, namesProduction } from '../../commands/targets.js'
import type { GatesSettings } from '../../settings/gates.js'
import { textOf } from '../../toolcall/parameters.js'
import type { Disk } from '../gate.js'

export interface ProductionMatch {
  rule: 'deploy' | 'host' | 'context'
  /** The command, host or context that matched. */
  subject: string
  command: string
}

const kubectlContext = (home: string, disk: Disk): string | undefined =>
  /^current-context:\s*"?([^\s"]+)/m.exec(disk.read(join(home, '.kube/config')).text ?? '')?.[1]

/** Without a `hosts` list, `db.prod.example.com` matches by its name. So with the other lists. */
export function productionMatches(
  { call, commands, places }: ReadCall,
  settings: GatesSettings['approval'],
  disk: Disk,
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
    if (onlyHandlesText(command) || hasTrait(command.program, 'forge')) return []
    const host = hostsOf(command).find(among(settings.hosts))
    const subject = host ?? contextsOf(command, () => kubectlContext(places.home, disk)).find(among(settings.contexts))
    return subject ? [{ rule: host ? 'host' : 'context', subject, command: command.text }] : []
  })
}
