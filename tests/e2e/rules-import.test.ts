import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { advisorCommand } from '../../rules/requests/command.js'
import { readBatch } from '../../rules/requests/read.js'
import { DISK } from '../../settings/disk.js'
import { bash, claudeEnv, tool } from './rig/claude.js'
import { clientPath } from './rig/client.js'
import { installedFor, REMEDY } from './rig/installed.js'
import { startMessagesApi } from './rig/messages-api.js'
import { stringsIn } from './rig/stand-in.js'
import { openTerminal } from './rig/terminal.js'

const BATCH = `add 'Never run gh' --from CLAUDE.md:3 --forbid-command './gh *' --stops ./gh --allows 'cat gh'
add 'Stamp your work' --from CLAUDE.md:4 --before-finish --require 'touch stamp' --stops 'a.js: x' --allows 'touch stamp'`

it("Claude Code goes from `rules import`, through the person's yes, to a denied call and a turn that is sent back", async () => {
  const box = await installedFor(['claude'])
  box.write('CLAUDE.md', '# Shop\n\n- gh is off limits.\n- Touch the stamp when you are done.\n')
  box.write(join(box.userHome, '.claude/.claude.json'), {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: ['dummy'], rejected: [] },
    projects: { [box.project]: { hasTrustDialogAccepted: true } },
  })
  const advisor = advisorCommand(box.paths)
  const accept = `${advisor} rules accept ${readBatch(BATCH, box.project, DISK)
    .rules.map(({ id }) => id)
    .join(' ')}`
  const api = await startMessagesApi([
    bash(`${advisor} rules import`),
    bash(`${advisor} rules import --batch <<'RULES'\n${BATCH}\nRULES`),
    bash(accept),
    bash(REMEDY),
    tool('Write', { file_path: join(box.project, 'cart.js'), content: 'tax\n' }),
    'The cart is ready.',
    bash('touch stamp'),
    'Stamped and over.',
  ])
  onTestFinished(api.close)
  const command = [clientPath('claude'), '--permission-mode', 'manual', '--allowedTools', 'Bash,Write']
  const terminal = openTerminal(box, command, claudeEnv(box, api.url))
  await terminal.waitFor(/❯/)
  await terminal.submit('Enforce our file')

  await terminal.waitFor(
    /proposes these rules[\s\S]*Stamp your work[\s\S]*Keep these 2 standing rules\?[\s\S]*Stops: .*gh[\s\S]*sends back[\s\S]*Do you want to proceed/,
  )
  expect((await box.json(['rules', 'list'])).rules).toEqual([])
  await terminal.press('Enter')
  await terminal.waitFor(/Stamped and over/)

  const [shown, sent, , denied] = api.played.calls
  expect(shown.result).toContain('3  - gh is off limits.')
  expect(sent.result).toContain(accept)
  expect([denied.result, existsSync(join(box.project, 'ran.log'))]).toEqual([
    expect.stringContaining('Never run gh'),
    false,
  ])
  const sendBacks = stringsIn(api.requests.findLast(({ tools }) => tools?.length).messages)
  expect(sendBacks).toMatch(/The cart is ready\.[\s\S]*Run `touch stamp` before you finish/)
  expect(existsSync(join(box.project, 'stamp'))).toBe(true)
})
