/** Damage that a command's own text shows, whatever is on the disk. */
export interface Harm {
  rule: 'sql' | 'infrastructure' | 'device' | 'backups' | 'disk' | 'fork-bomb' | 'pipe-to-shell' | 'kill-all'
  /** The command as written, or a tool's query. */
  command: string
  /** What a message says after the command, such as "empties or drops a database". */
  does: string
  /** The statement or program at fault, where that is a small part of the command. */
  detail?: string
}

export type HarmRow = [pattern: RegExp, example: string]

export const fitsAny = (rows: HarmRow[], line: string): boolean => rows.some(([pattern]) => pattern.test(line))
