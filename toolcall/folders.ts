import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { projectOf } from './project.js'

/** An absolute path without symlinks, as far as it exists. */
export function realFolder(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return path === dirname(path) ? path : join(realFolder(dirname(path)), basename(path))
  }
}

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
