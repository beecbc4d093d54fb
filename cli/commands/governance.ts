import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Command } from 'commander'
import { STARTER_GOVERNANCE } from '../../gates/session/governance-text.js'
import { governanceText } from '../../gates/session/start.js'
import { viewsOf } from '../../gates/views.js'
import { Fault } from '../../toolcall/fault.js'
import { here } from '../here.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'

const HOW_TO_ENABLE = 'set {"governance":{"enabled":true}} in the settings'

export function register(program: Command): void {
  const governance = program
    .command('governance')
    .description('show the rules, instructions and skills that a session is given as it starts')
    .addOption(jsonOption())
  governance.command('show', { isDefault: true, hidden: true }).action(async () => {
    const { paths, loaded, project, cwd, root } = here()
    const { env } = process
    const { enabled } = loaded.settings.governance
    const text = await governanceText(
      { project, cwd, root, timestamp: new Date().toISOString() },
      { loaded, env, ...viewsOf({ paths, env, place: 'check', deadline: Number.POSITIVE_INFINITY }) },
    )
    if (!enabled) remark(`Sessions are not given this yet. For that, ${HOW_TO_ENABLE}.`)
    report(governance.opts<JsonFlag>(), { enabled, text }, () => text)
  })
  governance
    .command('init')
    .description('write a starter governance file')
    .action(() => {
      const { loaded, root } = here({ quiet: true })
      const { enabled, file: name } = loaded.settings.governance
      const file = resolve(root, name)
      if (existsSync(file)) throw new Fault('file_exists', `${file} exists already. Edit it, or move it away first.`)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, STARTER_GOVERNANCE)
      const next = `Edit it, ${enabled ? '' : `${HOW_TO_ENABLE}, `}and run \`advisor trust\`.`
      report(governance.opts<JsonFlag>(), { file }, () => `Wrote ${file}. ${next}`)
    })
}
