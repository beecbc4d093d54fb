import { SECRET_PATTERNS } from './secret-patterns.js'

export const REDACTED = '[REDACTED]'

export interface Secret {
  kind: string
  certain: boolean
  start: number
  end: number
}

/** Every secret in a text, in order of position. Two may overlap. */
export function findSecrets(text: string): Secret[] {
  const found: Secret[] = []
  for (const { kind, certain, pattern } of SECRET_PATTERNS) {
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length]
      found.push({ kind, certain, start, end })
    }
  }
  return found.sort((a, b) => a.start - b.start)
}

export function redact(text: string): string {
  let clean = ''
  let position = 0
  for (const { start, end } of findSecrets(text)) {
    if (start >= position) clean += text.slice(position, start) + REDACTED
    position = Math.max(position, end)
  }
  return clean + text.slice(position)
}
