// An agent can run the CLI from a script, where no gate sees it.
// So a command that weakens a protection checks for consent itself.
import { shellOwner } from '../agents/index.js'
import { agentNamed } from '../agents/registry.js'
import { anyUseOf, exactUseOf } from '../gates/boundary/consent-keys.js'
import { modeOf } from '../gates/verdicts.js'
import { consentsIn } from '../session/consent.js'
import { Fault } from '../toolcall/fault.js'
import { here } from './here.js'

/** Throws in an agent's shell, unless the person said yes to the hook's question about this very command. */
export function requireConsent(command: string, effect: string): void {
  const shell = shellOwner(process.env)
  if (!shell) return
  const { paths, loaded } = here({ quiet: true })
  if (modeOf(loaded.settings.gates, 'boundary', 'self') !== 'enforce') return
  const agreed = consentsIn(paths, shell.session_id)
  if (agreed.includes(exactUseOf(process.argv.slice(2))) || agreed.includes(anyUseOf(command))) return
  const agent = agentNamed(shell.agent)
  const plainly = agent?.abilities.ask
    ? 'Run it as a plain command of its own, and they will be asked. Or they'
    : 'They'
  throw new Fault(
    'not_confirmed',
    `\`advisor ${command}\` ${effect}, so from ${agent?.title}'s shell it needs the user's word. ${plainly} can run it in a terminal where ${agent?.shell.marker} is not set.`,
  )
}
