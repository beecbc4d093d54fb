import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { PACKAGE, sandbox } from '../support/sandbox.js'

const { SessionObserver } = await import(pathToFileURL(join(PACKAGE, 'dist/index.js')).href)

const SERVER = { file_path: 'server.js', old_string: 'port = 80', new_string: 'port = 8080' }
const FAILED = { success: false, error: 'SyntaxError: Unexpected token' }

function observerIn(box, sessionId = undefined) {
  for (const name of ['HOME', 'ADVISOR_MODELS', 'ADVISOR_EMBEDDINGS']) vi.stubEnv(name, box.env[name])
  onTestFinished(() => void vi.unstubAllEnvs())
  return new SessionObserver({ observationsDir: box.paths.home, sessionId })
}

test('no history is LOW, and three failed edits of a file make the next HIGH', async () => {
  const observer = observerIn(sandbox())
  expect(await observer.analyzeRisk('Edit', SERVER)).toMatchObject({
    riskLevel: 'LOW',
    recommendation: 'PROCEED',
    patterns: [],
  })
  for (const port of [1, 2, 3])
    await observer.recordObservation({ tool: 'Edit', parameters: { ...SERVER, new_string: `port = ${port}` } }, FAILED)
  expect(await observer.analyzeRisk('Edit', SERVER)).toMatchObject({
    riskLevel: 'HIGH',
    patterns: [{ occurrences: 3 }],
  })
  expect((await observer.analyzeRisk('Edit', SERVER, { cwd: '.' })).riskLevel).toBe('HIGH')
  await observer.close()
})

test('a later session hears of the previous failure, although the daemon has left meanwhile', async () => {
  const box = sandbox({ embeddings: true })
  const context = { project: 'shop', pressure: 'ELEVATED', instructions: ['use pnpm', 'port 27027'] }
  const first = observerIn(box, 'first')
  const { id } = await first.recordObservation(
    { tool: 'Edit', parameters: SERVER, decision: 'allow', services: ['boundary'], context },
    FAILED,
  )
  await box.cli(['stop'])

  const { results } = await first.querySimilarDecisions('Edit', SERVER)
  expect(results).toMatchObject([
    {
      id,
      observation: {
        session_id: 'first',
        outcome: 'FAILURE',
        governance_decision: 'allow',
        services_invoked: ['boundary'],
        context: { pressure_level: 'ELEVATED', instructions_active: 2 },
      },
    },
  ])
  expect(await observerIn(box, 'second').analyzeRisk('Edit', SERVER, context)).toMatchObject({
    riskLevel: 'HIGH',
    patterns: [{ description: expect.stringContaining('previous') }],
  })
})

test('`close` waits for a recording under way, and a wrong argument is named', async () => {
  const box = sandbox()
  const observer = observerIn(box)
  observer.recordObservation({ tool: 'Edit', parameters: SERVER }, { success: true })
  await observer.close()
  expect(await box.exported()).toHaveLength(1)
  await expect(observer.analyzeRisk('Edit', SERVER, { pressure: 'IMMENSE' })).rejects.toThrow('pressure_level')
})

test('the output is kept beside an error, and a null context is none', async () => {
  const box = sandbox()
  await box.start()
  const observer = new SessionObserver({ observationsDir: box.paths.home })
  const call = { tool: 'Bash', parameters: { command: 'make' }, context: null }
  await observer.recordObservation(call, { success: false, error: '', output: 'no rule' })
  await observer.recordObservation(call, { success: false, error: new Error('exit 2'), output: 'no rule' })
  expect((await box.exported()).map(({ output }) => output)).toEqual(['no rule', 'no rule\nexit 2'])
})
