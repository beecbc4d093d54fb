import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseFields } from '../../agents/fields.js'
import { filesUnder } from '../../agents/transcript-file.js'
import { Fault } from '../../toolcall/fault.js'
import { NOT_UTF8 } from '../../toolcall/utf8.js'
import { isExportLine } from '../export-file.js'

const HEAD_BYTES = 64 * 1024
const LINES_TO_GLANCE_AT = 10
const JSON_FILE = /\.(jsonl|ndjson|json)$/i

/** The files that these paths name: each file itself, and the JSON files under each folder. */
export function filesAt(paths: string[]): string[] {
  const files = paths.flatMap((path) => {
    if (!existsSync(path))
      throw new Fault('not_found', `${path} does not exist. Name a transcript, an export or a folder.`)
    return statSync(path).isDirectory() ? filesUnder(path).filter((file) => JSON_FILE.test(file)) : path
  })
  return [...new Set(files.map((file) => resolve(file)))]
}

function headOf(file: string): string {
  const [descriptor, head] = [openSync(file, 'r'), Buffer.allocUnsafe(HEAD_BYTES)]
  try {
    return new TextDecoder().decode(head.subarray(0, readSync(descriptor, head)))
  } finally {
    closeSync(descriptor)
  }
}

/** What the start of a file shows. `start` is the first time that it mentions; if none, empty, which sorts first. */
export function glanceAt(file: string): { kind: 'empty' | 'export' | 'other'; start: string; cwd?: string } {
  // A pipe can be read only once, and is how an export arrives from another machine.
  if (!statSync(file).isFile()) return { kind: 'export', start: '' }
  const head = headOf(file)
  // As PowerShell's `>` saves it: a zero beside each letter.
  if (/^\W{0,2}(?:[^\0]\0){8}|^\W{0,2}(?:\0[^\0]){8}/.test(head)) throw new Fault('not_utf8', NOT_UTF8)
  const isExport = head.split('\n', LINES_TO_GLANCE_AT).some((line) => isExportLine(parseFields(line)))
  const start = /"(?:timestamp|startTime)": ?"([^"]+)"/.exec(head)?.[1] ?? ''
  const cwd = /"cwd": ?"(\/[^"\\]+)"/.exec(head)?.[1]
  return { kind: isExport ? 'export' : head.trim() ? 'other' : 'empty', start, cwd }
}
