import type { Command } from 'commander'
import type { Switches } from '../../gates/verdicts.js'
import type { GateName } from '../../settings/gates.js'
import type { LoadedSettings } from '../../settings/load.js'
import { oneLine } from '../../toolcall/quote.js'
import { here } from '../here.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

function switchesOf(name: GateName, { settings, sourceOf }: LoadedSettings) {
  const gate: Switches = settings.gates[name]
  const rules = Object.entries(gate.rules).map(([rule, { mode = gate.mode, allow = [] } = {}]) => ({
    name: rule,
    mode,
    source: sourceOf(['gates', name, 'rules', rule]) ?? 'default',
    allow,
  }))
  return { name, mode: gate.mode, source: sourceOf(['gates', name, 'mode']) ?? 'default', allow: gate.allow, rules }
}

const NAME_WIDTH = 18

function row(
  { name, mode, source, allow }: Omit<ReturnType<typeof switchesOf>, 'name' | 'rules'> & { name: string },
  indent = '',
) {
  const allowed = allow.length ? `  allows ${oneLine(allow.join(', '))}` : ''
  return `${(indent + oneLine(name)).padEnd(NAME_WIDTH)} ${mode.padEnd(8)} ${source}${allowed}`
}

export function register(program: Command): void {
  program
    .command('gates')
    .description("show each gate's mode here, and where it was set")
    .addOption(jsonOption())
    .action((options: JsonFlag) => {
      const { loaded } = here()
      const gates = (Object.keys(loaded.settings.gates) as GateName[]).map((name) => switchesOf(name, loaded))
      report(options, { gates, problems: loaded.problems }, () =>
        gates.flatMap((gate) => [row(gate), ...gate.rules.map((rule) => row(rule, '  '))]),
      )
    })
}
