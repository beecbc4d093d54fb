import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { statsOf } from '../platform/disk.js'

/** The last bytes of a file as text. Empty when it cannot be read, or is a pipe that would keep us waiting. */
export function tailOf(file: string | undefined, bytes: number): string {
  try {
    const stats = file ? statSync(file, { throwIfNoEntry: false }) : undefined
    if (!file || !stats?.isFile()) return ''
    const buffer = Buffer.allocUnsafe(Math.min(bytes, stats.size))
    const descriptor = openSync(file, 'r')
    try {
      const length = readSync(descriptor, buffer, 0, buffer.length, stats.size - buffer.length)
      return new TextDecoder().decode(buffer.subarray(0, length))
    } finally {
      closeSync(descriptor)
    }
  } catch {
    return ''
  }
}

/** Nearly every search ends in the first stretch. The others are for a line that holds a whole file. */
const STRETCHES = [64 * 1024, 1024 * 1024, 16 * 1024 * 1024]

/** What `pick` makes of the latest line that it accepts. The line at the start of a stretch may be cut. */
export function findFromEnd<Found>(file: string | undefined, pick: (line: string) => Found | undefined) {
  for (const bytes of STRETCHES) {
    const tail = tailOf(file, bytes)
    for (const line of tail.split('\n').reverse()) {
      const found = pick(line)
      if (found !== undefined) return found
    }
    if (Buffer.byteLength(tail) < bytes) break
  }
  return undefined
}

export const latestChangedFirst = (files: string[]): string[] =>
  files
    .map((file) => ({ file, changed: statsOf(file)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.changed - a.changed)
    .map(({ file }) => file)
