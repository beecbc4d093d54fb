import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { spell } from '../platform/path.js'
import { cached } from './cache.js'
import { projectOf } from './project.js'

function resolveLinks(path: string): string {
  try {
    // Asking first is many times cheaper than the error.
    if (existsSync(path)) return spell(realpathSync.native(path))
  } catch {
    // It was removed just now.
  }
  return path === dirname(path) ? path : join(realFolder(dirname(path)), basename(path))
}

/** An absolute path without symlinks, as far as it exists. */
export const realFolder: (path: string) => string = cached(1000, resolveLinks, 200)

/**
 * Every folder that work in `cwd` counts as lying in: those above it as it is spelt, without symlinks, and at the same
 * place in the main working tree. They end at the top of its repository, or of the disk.
 */
export function foldersHolding(cwd: string, top: 'repository' | 'disk'): string[] {
  if (!isAbsolute(cwd)) return []
  const real = realFolder(cwd)
  const { root, mainTree } = projectOf(real)
  const folders = new Set<string>()
  for (const start of [resolve(cwd), real, root && mainTree ? join(mainTree, relative(root, real)) : real]) {
    for (let folder = start; !folders.has(folder); folder = dirname(folder)) {
      folders.add(folder)
      if (top === 'repository' && existsSync(join(folder, '.git'))) break
    }
  }
  return [...folders]
}
