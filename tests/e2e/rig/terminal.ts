import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { waitUntil } from '../../../client/transport.js'

const KEY_GAP_MS = 1000
const EXIT_WAIT_MS = 20_000

/** Runs a program in the sandbox's project under a tmux server of its own, as a person would at a terminal. */
export function openTerminal(box, command, env = {}) {
  const socket = join(box.env.HOME, 'tmux.sock')
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', socket, '-f', '/dev/null', '-u', ...args], {
      env: { ...box.env, SHELL: '/bin/bash', ...env },
      encoding: 'utf8',
    })
  // The pane stays after its program ends, so that its last words can be read.
  const keep = ['set-option', '-g', 'remain-on-exit', 'on', ';']
  tmux('start-server', ';', ...keep, 'new-session', '-d', '-x', '200', '-y', '300', '-c', box.project, ...command)
  const pane = (field) => tmux('display-message', '-p', `#{pane_${field}}`).trim()
  // An agent runs hooks as it exits, and one that outlived the sandbox would start a daemon again.
  onTestFinished(async () => {
    try {
      if (pane('dead') === '0') process.kill(Number(pane('pid')), 'SIGHUP')
      await waitUntil(() => pane('dead') === '1', EXIT_WAIT_MS)
    } finally {
      tmux('kill-server')
    }
  })
  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-')
  const waitFor = (pattern) => expect.poll(screen).toMatch(pattern)
  // A prompt ignores keys that arrive just as it opens.
  async function press(...keys) {
    for (const key of keys) {
      await sleep(KEY_GAP_MS)
      tmux('send-keys', key)
    }
  }
  return {
    waitFor,
    press,
    async submit(text) {
      tmux('send-keys', '-l', text)
      await waitFor(text)
      await press('Enter')
    },
  }
}
