import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { summaryOf } from '../../../toolcall/parameters.js'
import { sandbox } from '../../support/sandbox.js'
import { clientPath } from './client.js'

export const MISTAKE = './gh pr diff --stat'
export const REMEDY = './gh pr diff --name-only'

/** An environment in which this client is the `claude` on the PATH, which `init` asks for its version. */
export function withClaude(box, client = 'claude') {
  const folder = join(box.root, `bin-${client}`)
  if (mkdirSync(folder, { recursive: true })) symlinkSync(clientPath(client), join(folder, 'claude'))
  return { env: { PATH: `${folder}:${box.env.PATH}` } }
}

/** A sandbox with hooks from `advisor init`, and a stand-in for `gh` that has no `--stat` and logs its runs. */
export async function installedFor(agents, options = {}) {
  const box = sandbox(options)
  const program =
    '#!/bin/sh\necho "$3" >> ran.log\n[ "$3" != --stat ] || { echo "unknown flag: --stat" >&2; exit 1; }\necho cart.js\n'
  chmodSync(box.write('gh', program), 0o755)
  for (const agent of agents) await box.json(['init', '--yes', '--agent', agent], withClaude(box))
  return box
}

/** The options that `./gh` really ran with. */
export const runsOf = (box) => readFileSync(join(box.project, 'ran.log'), 'utf8').trim().split('\n')

/** Waits until the store holds exactly these calls, as `summary: OUTCOME`, and checks that an import adds none to them. */
export async function expectRecorded(box, expected) {
  const recorded = async () =>
    (await box.exported()).map((call) => `${summaryOf(call).replaceAll(`${box.project}/`, '')}: ${call.outcome}`).sort()
  await expect.poll(recorded, { interval: 500, timeout: 20_000 }).toEqual(expected.toSorted())
  expect(await box.json(['import'])).toMatchObject({ added: 0, damage: [] })
  expect(await recorded()).toEqual(expected.toSorted())
}
