import { expect, test } from 'vitest'
import { ping } from '../../client/connect.js'
import { ended } from '../support/processes.js'

export const onLinux = test.runIf(process.platform === 'linux')
export const finished = (id) => ({
  tool_name: 'Bash',
  tool_input: { command: `echo ${id}` },
  tool_use_id: id,
  tool_response: { stdout: id },
})
const pidOf = async (box) => (await ping(box.paths))?.pid
export const ids = async (box) => (await box.exported()).map(({ id }) => id).sort()

export async function successorOf(box, pid) {
  await expect.poll(async () => (await pidOf(box)) ?? pid).not.toBe(pid)
  await ended(pid)
  return box.json(['status'])
}
