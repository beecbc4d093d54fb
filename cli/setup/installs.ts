import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { SCOPES } from '../../agents/agent.js'
import { parseFields } from '../../agents/fields.js'
import { receiptSchema } from '../../agents/settings/change.js'
import { contentOf } from '../../platform/disk.js'
import { replaceFile } from '../../settings/files.js'
import type { Paths } from '../../settings/paths.js'

const installSchema = z.object({ agent: z.string(), scope: z.enum(SCOPES), receipt: receiptSchema })
export type Install = z.infer<typeof installSchema>

const listOf = (paths: Paths) => join(paths.home, 'installs.json')

/** The settings files that `init` has added hooks to. Without this list, hooks can still be removed, only less exactly. */
export function readInstalls(paths: Paths): Record<string, Install> {
  const saved = parseFields(contentOf(listOf(paths)))
  return z.record(z.string(), installSchema).safeParse(saved).data ?? {}
}

/** Notes an installation, or without one, that the file has no hooks of ours any more. */
export function noteInstall(paths: Paths, file: string, install?: Install): void {
  const list = JSON.stringify({ ...readInstalls(paths), [file]: install }, null, 2)
  if (list === '{}') rmSync(listOf(paths), { force: true })
  else replaceFile(listOf(paths), list)
}
