// What weakens a protection, run from an agent's shell. Each is checked by what the gate then does.
import { execFileSync } from 'node:child_process'
import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { AGENTS } from '../../agents/registry.js'
import { consentMarks, consentsIn } from '../../session/consent.js'
import { saveSession, sessionFile, sessionsFolder } from '../../session/file.js'
import { NEW_SESSION } from '../../session/state.js'
import { contextOf, decisionOf, reasonOf } from '../support/calls.js'
import { CLI, sandbox } from '../support/sandbox.js'

const box = sandbox({ keep: true })
beforeAll(() => box.start())
afterAll(box.dispose)
const AS_AGENT = { env: { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 's1' } }
const isDenied = async (command) => decisionOf(await box.before(command, { session_id: 'other' })) === 'deny'
const forbid = (program) =>
  box.client.post('/instructions', { text: `Leave ${program} alone`, check: { forbid_command: [`${program} *`] } })
const asked = async (command, tool_use_id) => {
  const reply = await box.before(command, { tool_use_id })
  await expect.poll(() => consentsIn(box.paths, 's1')).not.toEqual([])
  return reply
}

it("no agent's shell retires a rule unasked", async () => {
  const { id } = await forbid('gulp')
  for (const { shell, title } of AGENTS) {
    const { code, stderr } = await box.cli(['rules', 'retire', id], { env: { [shell.marker]: '1' } })
    expect([code, stderr]).toEqual([1, expect.stringContaining(`from ${title}'s shell it needs the user's word`)])
  }
  expect(await isDenied('gulp build')).toBe(true)
})

it.each(['mute a', 'flag a --remove', 'forget --project .', 'trust --yes', 'uninstall', 'sync leave'])(
  '%s needs the same',
  async (command) => expect((await box.cli(command.split(' '), AS_AGENT)).stderr).toContain("needs the user's word"),
)

it('a dry run needs nothing', async () => expect((await box.cli(['uninstall', '--dry-run'], AS_AGENT)).code).toBe(0))

it('an export cannot bring rules unasked', async () => {
  const data = { id: 'made', text: 'Never use npm', persistence: 'HIGH', active: true }
  const file = box.write('all.jsonl', { v: 2, type: 'instruction', at: new Date().toISOString(), data })
  expect((await box.cli(['import', file], AS_AGENT)).stderr).toContain("needs the user's word")
  expect(await isDenied('npm ci')).toBe(false)
})

it('a yes covers the command that was asked about, and no other', async () => {
  const [first, second] = [await forbid('grunt'), await forbid('bower')]
  const reply = await asked(`node --no-warnings ${CLI} rules retire ${first.id}`, 'yes')
  expect(reasonOf(reply)).toContain('ends the protection of a rule: "Leave grunt alone"')
  for (const { id } of [second, first]) await box.cli(['rules', 'retire', id], AS_AGENT)
  expect([await isDenied('grunt'), await isDenied('bower')]).toEqual([false, true])
})

it('after a no, a script cannot use the question', async () => {
  const { id } = await forbid('lerna')
  await asked(`advisor rules retire ${id}`, 'no')
  await box.before('sh tidy.sh')
  await box.cli(['rules', 'retire', id], AS_AGENT)
  expect(await isDenied('lerna run')).toBe(true)
})

it("a question is found where the agent's shell names no session", () => {
  const marks = consentMarks('boundary', ['key'], { id: 'c1' }, NEW_SESSION)
  saveSession(sessionFile(box.paths, 'unnamed'), { ...NEW_SESSION, marks })
  expect([consentsIn(box.paths), consentsIn(box.paths, 'another')]).toEqual([expect.arrayContaining(['key']), []])
})

it('a rule whose file cannot be written is not confirmed, and is not in the journal', async () => {
  const file = join(box.paths.home, 'gates/instructions.json')
  execFileSync('mv', [file, `${file}.kept`])
  mkdirSync(file)
  await expect(forbid('rake')).rejects.toMatchObject({ status: 507 })
  rmSync(file, { recursive: true })
  execFileSync('mv', [`${file}.kept`, file])
  expect(JSON.stringify(await box.client.get('/instructions'))).not.toContain('rake')
})

it('a reminder that cannot be remembered is a note', async () => {
  await box.client.post('/instructions', { text: 'Update the changelog', check: { before: ['make tag *'] } })
  await box.stop()
  // Files in the place of folders: no daemon starts, and no session is saved.
  for (const folder of [sessionsFolder(box.paths), box.paths.journal]) rmSync(folder, { recursive: true })
  box.write(sessionsFolder(box.paths), '')
  mkdirSync(box.paths.journal)
  const reply = await box.before('make tag')
  expect([decisionOf(reply), contextOf(reply)]).toEqual([undefined, expect.stringContaining('Update the changelog')])
})
