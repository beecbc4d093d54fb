// What Windows needs, as far as it can be run on any system. `scripts/wine/run.sh` runs the rest.
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer as createHttpServer, request } from 'node:http'
import { connect, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, it, onTestFinished } from 'vitest'
import { connectToPipe } from '../../platform/channel.js'
import { whenReplaceable } from '../../platform/files.js'
import { listenOnPipe } from '../../platform/listen.js'
import { windowsPaths } from '../../platform/path.js'
import { gitShellOn } from '../../platform/processes.js'
import { IS_WINDOWS } from '../../platform/system.js'

describe('paths on Windows', () => {
  it.each([
    ['c:\\shop\\src', 'C:/shop/src'],
    ['/c/shop', 'C:/shop'],
    ['/c', 'C:/'],
    ['/c:/shop', 'C:/shop'],
    ['/cygdrive/d/shop/../a', 'D:/a'],
    ['\\\\?\\C:\\shop', 'C:/shop'],
    ['\\\\server\\share\\a', '//server/share/a'],
    ['src\\a.ts', 'D:/work/src/a.ts'],
    ['/code/a', 'D:/code/a'],
  ])('%s is %s', (path, spelled) => expect(windowsPaths.resolve('D:\\work', path)).toBe(spelled))

  it('are joined, climbed and compared in that spelling', () => {
    const { join, dirname, relative } = windowsPaths
    expect([
      join('C:\\shop', '/c/a'),
      dirname('C:/shop'),
      dirname('C:/'),
      relative('/c/Shop', 'c:\\shop\\a\\b'),
    ]).toEqual(['C:/shop/c/a', 'C:/', 'C:/', 'a/b'])
  })
})

describe('a named pipe', () => {
  async function listening() {
    const folder = mkdtempSync(join(tmpdir(), 'pipe-'))
    const [file, pipe] = [join(folder, 'keys'), IS_WINDOWS ? `\\\\.\\pipe\\${basename(folder)}` : join(folder, 'pipe')]
    const served = []
    const server = createHttpServer(({ url }, response) => response.end(String(served.push(url))))
    const door = await listenOnPipe(file, server, pipe)
    onTestFinished(() => {
      door.close()
      rmSync(folder, { recursive: true })
    })
    return { file, pipe, door, served }
  }

  it('serves whoever can read its file', async () => {
    const { file, served } = await listening()
    const socket = await connectToPipe(file)
    const [response] = await once(request({ createConnection: () => socket, path: '/ping' }).end(), 'response')
    expect([await text(response), served]).toEqual(['1', ['/ping']])
  })

  it('tells nothing to a client without the key', async () => {
    const { pipe, served } = await listening()
    const socket = connect(pipe)
    socket.write('GET /export HTTP/1.0\r\nHost: localhost\r\n\r\n')
    expect([await text(socket), served]).toEqual(['', []])
  })

  it('is not used once another program has taken its name', async () => {
    const { file, pipe, door } = await listening()
    await once(door.close(), 'close')
    const other = createServer((socket) => socket.pipe(socket)).listen(pipe)
    onTestFinished(() => void other.close())
    await once(other, 'listening')
    await expect(connectToPipe(file)).rejects.toThrow("not advisor's")
  })

  it('is given up on when it stays silent', async () => {
    const { file, pipe } = await listening()
    const silent = createServer((socket) => socket.resume()).listen(`${pipe}2`)
    onTestFinished(() => void silent.close())
    await once(silent, 'listening')
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), pipe: `${pipe}2` }))
    await expect(connectToPipe(file, AbortSignal.timeout(20))).rejects.toThrow(/abort/i)
  })
})

it('a rename is tried again while its target is in use, and for no other error', () => {
  const failingWith =
    (...codes) =>
    () => {
      if (codes.length) throw Object.assign(new Error(codes[0]), { code: codes.shift() })
    }
  whenReplaceable(failingWith('EPERM', 'EBUSY'), [1, 1])
  expect(() => whenReplaceable(failingWith('EPERM', 'EBUSY'), [1])).toThrow('EBUSY')
  expect(() => whenReplaceable(failingWith('ENOSPC'), [1])).toThrow('ENOSPC')
})

it.each([
  ['C:\\Windows;C:\\Git\\cmd', 'C:\\Git\\bin\\sh.exe'],
  ['C:\\Git\\mingw64\\bin', 'C:\\Git\\bin\\sh.exe'],
  ['C:\\Windows;.', undefined],
])("with the PATH %s, the user's commands run in %s", (path, shell) => {
  expect(gitShellOn(path, (file) => /^(C:.Git.(cmd|mingw64.bin).)?git\.exe$|^C:.Git.bin.sh\.exe$/.test(file))).toBe(
    shell,
  )
})
