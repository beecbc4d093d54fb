import { basename, dirname, join } from 'node:path'
import { parseDocument } from 'yaml'
import { type Location, skillFolders } from '../../agents/index.js'
import { textOf } from '../../toolcall/parameters.js'
import type { Disk } from '../gate.js'
import { splitFrontMatter } from './governance-text.js'

/** An installed skill or subagent. */
export interface Helper {
  kind: 'skill' | 'subagent'
  name: string
  description: string
}

function helperAt(kind: Helper['kind'], file: string, disk: Disk): Helper[] {
  const { text } = disk.read(file)
  if (text === undefined) return []
  const { frontMatter } = splitFrontMatter(text)
  const fields = parseDocument(frontMatter)
  // Many of these files are not quite YAML: a description with a colon in it, unquoted.
  const field = (name: string) =>
    (fields.errors.length ? undefined : textOf(fields.get(name))) ??
    new RegExp(`^${name}:(.*)`, 'm').exec(frontMatter)?.[1]?.trim()
  const name = field('name') ?? (kind === 'skill' ? basename(dirname(file)) : basename(file, '.md'))
  return [{ kind, name, description: field('description') ?? '' }]
}

/** The project's first, and each name once. */
export function installedHelpers(where: Location, disk: Disk): Helper[] {
  const namesIn = (folder: string) => disk.entries(folder).map(({ name }) => name)
  const found = skillFolders(where).flatMap((folder) => [
    ...namesIn(join(folder, 'skills'))
      .sort()
      .flatMap((name) => helperAt('skill', join(folder, 'skills', name, 'SKILL.md'), disk)),
    ...namesIn(join(folder, 'agents'))
      .sort()
      .filter((name) => name.endsWith('.md'))
      .flatMap((name) => helperAt('subagent', join(folder, 'agents', name), disk)),
  ])
  return found.filter(
    (helper, index) => index === found.findIndex(({ kind, name }) => kind === helper.kind && name === helper.name),
  )
}
