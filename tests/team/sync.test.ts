import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { connect } from '@lancedb/lancedb'
import { describe, expect, test } from 'vitest'
import { teamOf } from '../../team/membership.js'
import { sync } from '../../team/sync.js'
import { member, PROJECT, sharedFolder } from './members.js'

async function pair() {
  const folder = sharedFolder()
  async function joined(name) {
    const box = await member(undefined, {
      config: { team: { store: folder.store, member: name, projects: [PROJECT] } },
    })
    // In this process, which has loaded LanceDB already.
    return { ...box, sync: () => sync({ paths: box.paths, team: teamOf(box.paths), daemon: box.client }) }
  }
  const [ana, ben] = await Promise.all(['ana', 'ben'].map(joined))
  return { ...folder, ana, ben }
}

describe('sharing', () => {
  test("one member's lesson warns the next and an empty CI agent, until anyone's success retires it", async () => {
    const { ana, ben, store, tables } = await pair()
    for (let times = 0; times < 4; times++) await ana.failed('gh pr diff 71 --stat', 'unknown flag: --stat')
    await ana.ran('gh pr diff 71 --name-only')
    expect(await ana.sync()).toMatchObject({ sent: 5 })
    expect(await ben.sync()).toMatchObject({ sent: 0, received: 5, members: 1 })
    const warning = await ben.assess('gh pr diff 9 --stat')
    expect(warning).toMatchObject({ riskLevel: 'MEDIUM', patterns: [{ remedy: 'gh pr diff 71 --name-only' }] })
    expect(warning.patterns[0].description).toContain('ana')
    expect(await ben.sync()).toMatchObject({ sent: 0, received: 0 })
    expect(await ana.sync()).toMatchObject({ sent: 0, received: 0 })

    const ci = await member([store])
    await ci.failed('git log --frob', 'unknown option: --frob')
    await ci.json(['sync'])
    expect((await ci.assess('gh pr diff 9 --stat')).riskLevel).toBe('MEDIUM')
    expect(tables()).toHaveLength(1)

    await ben.ran('gh pr diff 9 --stat')
    expect(await ben.sync()).toMatchObject({ sent: 1 })
    await ci.sync()
    expect((await ci.assess('gh pr diff 9 --stat')).riskLevel).toBe('LOW')
  })

  test('a path matches in another checkout, from another folder', async () => {
    const { ana, ben, filesHolding } = await pair()
    const missing = join(ana.project, 'src/cart.ts')
    await ana.failed(`cat ${missing}`, `cat: ${missing}: No such file or directory`, { cwd: join(ana.project, 'web') })
    await ana.sync()
    await ben.sync()
    const read = { tool: 'Read', parameters: { file_path: join(ben.project, 'src/cart.ts') } }
    expect((await ben.assess('', read)).riskLevel).toBe('MEDIUM')
    expect((await ben.assess('cat src/cart.ts')).riskLevel).toBe('MEDIUM')
    expect(filesHolding('src/cart.ts')).not.toEqual([])
    expect(filesHolding(ana.root)).toEqual([])
  })

  test('only redacted mistakes of the project leave, exactly as --dry-run shows them', async () => {
    const { ana, store, files } = await pair()
    const secret = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_')
    await ana.ran('ls')
    await ana.failed('npm test', 'Tests: 2 failed, 3 passed')
    await ana.failed('rg total', 'bash: rg: command not found')
    await ana.failed('cat /etc/shop.conf', 'cat: /etc/shop.conf: No such file or directory')
    await ana.failed('docker ps', 'Cannot connect to the Docker daemon at unix:///var/run/docker.sock')
    await ana.failed('git log --frob', 'unknown option: --frob', { project: 'example.com/ana/diary' })
    await ana.failed(`GH_TOKEN=${secret} gh pr diff --stat`, 'unknown flag: --stat', { branch: 'ana/idea' })

    const { send } = await ana.json(['sync', '--dry-run'])
    expect(send).toMatchObject([{ record: { parameters: { command: expect.stringContaining('gh pr diff --stat') } } }])
    expect(JSON.stringify(send)).not.toMatch(new RegExp(`${secret}|ana/idea`))
    expect(files()).toEqual([])
    await ana.sync()
    const database = await connect(store)
    const table = await database.openTable((await database.tableNames())[0])
    const rows = await table.query().toArray()
    expect(rows.map(({ id, project, record }) => ({ id, project, record: JSON.parse(record) }))).toEqual(send)
  })

  test("a project's own file cannot opt it in", async () => {
    const { store, files } = sharedFolder()
    const ana = await member()
    ana.write('.advisor/config.json', { team: { store, member: 'ana', projects: [PROJECT] } })
    expect(await ana.cli(['sync'])).toMatchObject({ code: 1, stderr: expect.stringContaining('No team store') })
    expect(files()).toEqual([])
  })

  test('the daemon syncs in the background, and at once after a forget', async () => {
    const { store, filesHolding } = sharedFolder()
    const ana = await member()
    const id = await ana.failed('gh pr diff --walrus', 'unknown flag: --walrus')
    await ana.json(['sync', 'join', store, '--as', 'ana', '--every', '60'])
    await expect.poll(() => filesHolding('walrus')).not.toEqual([])
    await ana.json(['forget', id])
    await expect.poll(() => filesHolding('walrus')).toEqual([])
  })
})

describe('erasing', () => {
  test.each([
    ['id', (id) => [id], 1],
    ['age', () => ['--older-than', '7d'], 1],
    ['project', () => ['--project', '.'], 0],
  ])("forgetting by %s erases the bytes from the table and from a member's store", async (_, target, left) => {
    const { ana, ben, filesHolding } = await pair()
    const timestamp = new Date(Date.now() - 10 * 86_400_000).toISOString()
    const id = await ana.failed('gh pr diff --walrus', 'unknown flag: --walrus', { timestamp })
    await ana.sync()
    await ana.failed('git log --frob', 'unknown option: --frob')
    await ben.failed('git tag --own', 'unknown option: --own', { timestamp })
    for (const one of [ana, ben]) await one.sync()
    await ben.indexed()
    expect(filesHolding('walrus')).not.toEqual([])
    expect(ben.filesHolding('walrus')).not.toEqual([])

    await ana.json(['forget', ...target(id)])
    for (const one of [ana, ben]) await one.sync()
    expect([...filesHolding('walrus'), ...ben.filesHolding('walrus')]).toEqual([])
    expect((await ben.exported()).map(({ origin }) => origin)).toEqual([undefined, ...Array(left).fill('ana')])
  })

  test('leaving takes records back both ways, and joining again restores them', async () => {
    const { ana, ben, filesHolding } = await pair()
    await ana.failed('gh pr diff --walrus', 'unknown flag: --walrus')
    await ben.failed('git log --frob', 'unknown option: --frob')
    for (const one of [ana, ben, ana]) await one.sync()
    expect(await ana.json(['sync', 'leave'])).toMatchObject({ withdrawn: 1, erased: 1 })
    await ben.sync()
    expect([...filesHolding('walrus'), ...ben.filesHolding('walrus'), ...ana.filesHolding('frob')]).toEqual([])
    await ana.json(['sync', 'join'])
    expect(await ana.sync()).toMatchObject({ sent: 1, received: 1 })
    expect(await ben.sync()).toMatchObject({ received: 1 })
  })

  test('an amended call is withdrawn, and a shared one that was forgotten here does not return', async () => {
    const { ana, ben } = await pair()
    const id = await ana.failed('gh pr diff --stat', 'unknown flag: --stat')
    await ana.failed('git log --frob', 'unknown option: --frob')
    for (const one of [ana, ben]) await one.sync()
    await ben.json(['forget', (await ben.exported())[1].id])
    await ana.ran('gh pr diff --stat', { id })
    await ben.json(['sync', 'join'])
    for (const one of [ana, ben]) await one.sync()
    expect(await ben.exported()).toEqual([])
  })

  test("deleting a member's table erases their records everywhere", async () => {
    const { ana, ben, store, tables } = await pair()
    await ana.failed('gh pr diff --walrus', 'unknown flag: --walrus')
    await ben.failed('git log --frob', 'unknown option: --frob')
    for (const one of [ana, ben]) await one.sync()
    rmSync(join(store, tables()[0]), { recursive: true })
    expect(await ben.sync()).toMatchObject({ erased: 1, members: 0 })
  })
})

describe('trouble', () => {
  test('a folder that is away, or not mounted, is an error that loses nothing', async () => {
    const { ana, ben, store } = await pair()
    await ana.failed('gh pr diff --stat', 'unknown flag: --stat')
    for (const one of [ana, ben]) await one.sync()
    await ben.failed('git log --frob', 'unknown option: --frob')
    renameSync(store, `${store}-away`)
    expect(await ben.cli(['sync'])).toMatchObject({ code: 1, stderr: expect.stringContaining('is not there') })
    mkdirSync(store)
    expect(await ben.cli(['sync'])).toMatchObject({ code: 1, stderr: expect.stringContaining('lost all') })
    expect((await ben.json(['sync', 'status'])).last.problems).toHaveLength(1)
    renameSync(`${store}-away`, store)
    expect(await ben.sync()).toMatchObject({ sent: 1, erased: 0 })
  })

  test('faulty settings stop a sync before it withdraws anything', async () => {
    const { ana, store, filesHolding } = await pair()
    await ana.failed('gh pr diff --walrus', 'unknown flag: --walrus')
    await ana.sync()
    ana.configure({ team: { store, member: 'ana', project: [PROJECT] } })
    expect(await ana.cli(['sync'])).toMatchObject({ code: 1, stderr: expect.stringContaining('team.project') })
    expect(filesHolding('walrus')).not.toEqual([])
  })

  test('joining names what is missing, and keeps the rest of the settings file', async () => {
    const ana = await member()
    const complaint = async (...args) => (await ana.cli(['sync', 'join', ...args])).stderr
    const local = ['--endpoint', 'http://127.0.0.1:1']
    expect(await complaint('s3://team', ...local)).toContain('needs a region')
    expect(await complaint('s3://team', ...local, '--region', 'us-east-1')).toContain('needs keys')
    const background = ['sync', 'join', 's3://team', ...local, '--region', 'us-east-1', '--every', '5']
    const env = { AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy' }
    expect((await ana.cli(background, { env })).stderr).toContain('Name a profile with --profile')
    expect(await complaint('ftp://team')).toContain('s3://bucket/prefix')
    expect(await complaint(ana.root, '--as', '../ben')).toContain('member')
    const before = '\uFEFF{\r\n  // mine\r\n  "record": true'
    ana.configure(`${before}\r\n}\r\n`)
    const { store } = sharedFolder()
    for (const args of [[store], ['--as', 'Ana']]) await ana.json(['sync', 'join', ...args])
    expect(readFileSync(ana.paths.config, 'utf8').slice(0, before.length)).toBe(before)
    expect(await ana.json(['sync', 'status'])).toMatchObject({ store, member: 'ana', projects: [PROJECT] })
  })

  test("a member's table can touch nobody else's records, and a broken one costs only itself", async () => {
    const { ana, ben, store } = await pair()
    await ana.failed('gh pr diff --stat', 'unknown flag: --stat')
    const own = await ben.failed('git log --frob', 'unknown option: --frob')
    for (const one of [ana, ben]) await one.sync()
    const before = await ben.exported()
    const call = { timestamp: new Date().toISOString(), cwd: '.', tool: 'Bash', outcome: 'SUCCESS' }
    const record = JSON.stringify({ ...call, parameters: { command: 'git log --frob' }, origin: 'ana', id: own })
    const rows = [
      ...before.flatMap(({ id }) => [id, id.split(':').at(-1)]).map((id) => ({ id, project: '', record: '' })),
      { id: own, project: PROJECT, record },
      { id: 'elsewhere', project: 'example.com/ben/diary', record },
      { id: 'torn', project: PROJECT, record: '{"tool":' },
    ]
    const database = await connect(store)
    await database.createTable(
      'eve.00000000',
      rows.map((row, seq) => ({ ...row, seq: seq + 1 })),
    )
    await database.createTable('odd.00000000', [{ other: 'columns' }])

    const { code, stdout, stderr } = await ben.cli(['sync', '--json'])
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { received: 1, rejected: 1, erased: 0 }])
    expect(stderr).toContain('odd.00000000')
    expect(await ben.exported()).toEqual([...before, expect.objectContaining({ origin: 'eve' })])
    expect((await ben.assess('git log --frob')).riskLevel).toBe('MEDIUM')
  })
})
