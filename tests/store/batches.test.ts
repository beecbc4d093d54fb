import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { sendInBatches } from '../../store/batches.js'

async function* numbers(count) {
  for (let value = 0; value < count; value++) yield { value }
}

test('sends every item once and in order, and prepares those of a batch that has to wait', async () => {
  const sent = []
  let release
  const lastPrepared = new Promise((resolve) => {
    release = resolve
  })
  await sendInBatches(numbers(2000), {
    send: (batch) => sent.push(...batch) && lastPrepared,
    prepare: (item) => (item.value === 1999 && release()) || { ...item, prepared: true },
  })
  expect(sent.map(({ value }) => value)).toEqual(Array.from({ length: 2000 }, (_, value) => value))
  expect(sent.filter(({ prepared }) => prepared).map(({ value }) => value)).toEqual(
    Array.from({ length: 1000 }, (_, index) => 1000 + index),
  )
})

test('stops at the first batch that fails', async () => {
  let batches = 0
  const send = () => sleep(1, ++batches).then(() => Promise.reject(new Error('disk full')))
  await expect(sendInBatches(numbers(3500), { send, prepare: (item) => item })).rejects.toThrow('disk full')
  expect(batches).toBe(1)
})
