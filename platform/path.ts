// `node:path` with one spelling on every system. On Windows that is `C:/shop/src`, which the system accepts as it is,
// so that code can compare paths and split them at `/`. Elsewhere these are Node's own functions.
// The build and the tests put this file in the place of `node:path` (scripts/shims/own-paths.mjs).
import native, { win32 } from 'node:path'

/** `c:\shop`, Git Bash's `/c/shop`, an editor's `/c:/shop` and `\\?\C:\shop` are all `C:/shop`. */
export const windowsSpelling = (path: string): string =>
  path
    .replaceAll('\\', '/')
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, '')
    .replace(/^\/(?:cygdrive\/)?([a-z]):?(?:\/|$)/i, '$1:/')
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase())

/** Only a path's start can name a drive: `join('C:/shop', '/c/a')` stays in `shop`. */
export const windowsPaths = {
  spell: windowsSpelling,
  join: (...[first = '', ...rest]: string[]) => windowsSpelling(win32.join(windowsSpelling(first), ...rest)),
  resolve: (...paths: string[]) => windowsSpelling(win32.resolve(...paths.map(windowsSpelling))),
  relative: (from: string, to: string) => windowsSpelling(win32.relative(windowsSpelling(from), windowsSpelling(to))),
  normalize: (path: string) => windowsSpelling(win32.normalize(windowsSpelling(path))),
  dirname: (path: string) => win32.dirname(windowsSpelling(path)),
}

/** `spell` respells a path that came from elsewhere, such as from `realpath` or an agent. */
export const { spell, join, resolve, relative, normalize, dirname }: typeof windowsPaths =
  process.platform === 'win32' ? windowsPaths : { ...native, spell: (path) => path }

export const { basename, delimiter, extname, isAbsolute, parse, posix } = native
export const sep = '/'
export { win32 }
