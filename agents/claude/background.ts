import { basename } from 'node:path'
import type { Outcome } from '../../toolcall/observation.js'
import { tailOf } from '../file-tail.js'

const OUTPUT_BYTES = 8000
const ENDINGS = new Map<string | undefined, Outcome>([
  ['completed', 'SUCCESS'],
  ['failed', 'FAILURE'],
  ['killed', 'CANCELLED'],
  ['stopped', 'CANCELLED'],
])

function endingOf(notice: string) {
  const tag = (name: string) => notice.split(`<${name}>`, 2)[1]?.split(`</${name}>`, 1)[0]
  const id = tag('tool-use-id')
  const outcome = ENDINGS.get(tag('status'))
  if (!id || !outcome) return []
  const summary = tag('summary') ?? ''
  const code = outcome === 'FAILURE' ? /exit code (\d+)\)?$/.exec(summary)?.[1] : undefined
  const file = tag('output-file') ?? ''
  // A person can paste a notice, so only a command's own output file is read.
  const isOwnOutput = summary.startsWith('Background command') && basename(file) === `${tag('task-id')}.output`
  const printed = isOwnOutput ? tailOf(file, OUTPUT_BYTES).trim() : ''
  return [{ id, outcome, output: [code && `Exit code ${code}`, printed || summary].filter(Boolean).join('\n') }]
}

/** The endings of background calls that a prompt announces. The client sends them as if a person had typed them. */
export const backgroundEndings = (prompt: string) => prompt.split('<task-notification>').slice(1).flatMap(endingOf)
