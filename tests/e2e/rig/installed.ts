import { chmodSync } from 'node:fs'
import { expect } from 'vitest'
import { summaryOf } from '../../../toolcall/parameters.js'
import { sandbox } from '../../support/sandbox.js'

export const MISTAKE = './report --stat'
export const REMEDY = './report --name-only'

/** A sandbox with hooks from `advisor init`, and a program in its project that has no `--stat`. */
export async function installedFor(agents, options = {}) {
  const box = sandbox(options)
  const program = '#!/bin/sh\n[ "$1" != --stat ] || { echo "unknown flag: --stat" >&2; exit 1; }\necho cart.js\n'
  chmodSync(box.write('report', program), 0o755)
  for (const agent of agents) await box.json(['init', '--yes', '--agent', agent])
  return box
}

/** Waits until the store holds exactly these calls, as `summary: OUTCOME`, and checks that an import adds none to them. */
export async function expectRecorded(box, expected) {
  const recorded = async () =>
    (await box.exported()).map((call) => `${summaryOf(call).replaceAll(`${box.project}/`, '')}: ${call.outcome}`).sort()
  await expect.poll(recorded, { interval: 500, timeout: 20_000 }).toEqual(expected.toSorted())
  expect(await box.json(['import'])).toMatchObject({ added: 0, damage: [] })
  expect(await recorded()).toEqual(expected.toSorted())
}
