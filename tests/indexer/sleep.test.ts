import { expect, test } from 'vitest'
import { bash } from '../support/calls.js'
import { processesOf } from '../support/processes.js'
import { sandbox } from '../support/sandbox.js'

test.runIf(process.platform === 'linux')(
  'an idle daemon stops its worker, and wakes it when there is work',
  async () => {
    const box = sandbox({ embeddings: true, config: { daemon: { sleepMinutes: 0.02 } } })
    const status = () => box.client.get('/status')
    const sleeps = () => expect.poll(async () => (await status()).model).toBe('asleep')
    await box.start()
    await box.observe(bash('psql -c "select 1"', { id: 'psql' }))
    await sleeps()
    // Asking how it is does not wake it, and nothing was left to index.
    expect(await status()).toMatchObject({ pending: 0 })
    expect(processesOf(box, 'worker.js')).toEqual([])

    expect(await box.client.post('/search', { query: 'postgres' })).toMatchObject({
      mode: 'hybrid',
      results: [{ id: 'psql' }],
    })
    await sleeps()
    await box.hook('SessionStart', { source: 'startup' })
    await expect.poll(() => processesOf(box, 'worker.js')).toHaveLength(1)
  },
)
