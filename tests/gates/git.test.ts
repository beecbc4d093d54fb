import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { chmodSync, chownSync, existsSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { projectOf } from '../../toolcall/project.js'
import { scratch } from './scratch.js'

/** Folders that hold git 2.30, and git 2.45 or later. `.ci/run` installs both. */
const { OLD_GIT, NEW_GIT } = process.env

function repository() {
  const shop = scratch()
  onTestFinished(shop.remove)
  return shop
}

test.skipIf(!NEW_GIT)(
  'the branch of a reftable repository is read, also in a worktree and after a switch',
  async () => {
    const { home, env } = repository()
    const git = (...args) => execFileSync(join(NEW_GIT, 'git'), ['-C', home, ...args], { env, stdio: 'pipe' })
    const branchAfter = async (...args) => {
      git(...args)
      // A folder's project is remembered for a moment.
      await sleep(250)
      return projectOf(home).branch
    }
    vi.stubEnv('PATH', NEW_GIT)
    onTestFinished(() => vi.unstubAllEnvs())
    const long = `café/${'a'.repeat(150)}`
    expect(await branchAfter('init', '--ref-format=reftable', '-b', 'main')).toBe('main')
    expect(await branchAfter('commit', '--allow-empty', '-m', 'start')).toBe('main')
    expect(await branchAfter('switch', '-c', long)).toBe(long)
    expect(await branchAfter('worktree', 'add', 'other', 'main')).toBe(long)
    expect(projectOf(join(home, 'other')).branch).toBe('main')
    expect(await branchAfter('switch', '--detach')).toBeUndefined()
  },
)

test.each([process.env.PATH, ...(OLD_GIT ? [OLD_GIT] : [])])(
  "a gate runs none of a repository's programs (%#)",
  async (PATH) => {
    const shop = repository()
    const [script, ran] = [join(shop.home, 'script'), join(shop.home, 'ran')]
    shop.write(script, `#!/bin/sh\n: > ${ran}\n`)
    chmodSync(script, 0o755)
    shop.write('.git/info/attributes', '* filter=own\n')
    for (const key of ['core.fsmonitor', 'filter.own.clean']) shop.git('config', key, script)
    shop.write('src/app.js', 'uno\ndos\n')
    expect(await shop.answer('git reset --hard', { env: { ...shop.env, PATH } })).toBe('ask reset-hard')
    expect(existsSync(ran)).toBe(false)
  },
)

test('a file behind a clean filter counts as changed only if it is', async () => {
  const shop = repository()
  const pointer = `version 1\\noid sha256:${hash('sha256', 'pixels')}\\nsize 6\\n`
  shop.git('config', 'filter.lfs.clean', `cat >/dev/null; printf '${pointer}'`)
  shop.git('config', 'filter.upper.clean', 'tr a-z A-Z')
  shop.write('.gitattributes', '*.png filter=lfs\n*.txt filter=upper\n')
  shop.write('a.png', 'pixels')
  shop.write('a.txt', 'words')
  shop.git('add', '.')
  shop.git('commit', '-qm', 'filtered')
  // An index that is older than its files makes git compare them all.
  for (const file of ['a.png', '.git/index']) utimesSync(join(shop.root, file), 1000, 1000)
  expect(await shop.answer('git reset --hard')).toBe('pass')
  shop.write('a.png', 'PIXELS')
  expect(await shop.reason('git reset --hard')).toContain('work in `a.png`.')
})

test.skipIf(process.getuid?.() !== 0)(
  "safe.directory from the environment lets a gate look into another's repository",
  async () => {
    const shop = repository()
    chownSync(shop.root, 12345, 12345)
    const env = { ...shop.env, GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.directory', GIT_CONFIG_VALUE_0: '*' }
    expect(await shop.answer('git reset --hard')).toBe('ask reset-hard')
    expect(await shop.answer('git reset --hard', { place: 'daemon' })).toBe('needs client')
    expect(await shop.answer('git reset --hard', { env })).toBe('pass')
  },
)
