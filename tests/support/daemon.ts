import { mkdirSync } from 'node:fs'
import { onTestFinished, vi } from 'vitest'
import { Daemon } from '../../daemon/state/daemon.js'

/** The daemon's state on a sandbox's store, in this process and without routes. What it logs is in `logged`. */
export async function openDaemon(box, buildId = 'test') {
  vi.stubEnv('ADVISOR_EMBEDDINGS', 'off')
  mkdirSync(box.paths.home, { recursive: true })
  const logged = []
  const daemon = await Daemon.open(box.paths, { id: buildId, time: 0, version: '0' }, (line) => logged.push(line))
  const close = daemon.close.bind(daemon)
  let closing: Promise<void> | undefined
  daemon.close = () => (closing ??= close())
  onTestFinished(daemon.close)
  return Object.assign(daemon, { logged })
}
