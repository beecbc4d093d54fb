import { basename } from 'node:path'
import { INSTRUCTION_FILES } from '../../agents/index.js'
import { type ReadableCall, readCall } from '../../commands/call.js'
import { writtenTexts } from '../../commands/written-text.js'
import { readText } from '../../settings/read-text.js'
import { digest } from '../../settings/state-files.js'
import type { HookEnv } from '../../toolcall/hook-event.js'
import { commandOf, fileOf } from '../../toolcall/parameters.js'
import { isInstructionFile } from '../sources/files.js'
import { proseIn } from '../sources/statements.js'
import { checksOf } from '../wording/read.js'
import { nominatedIn } from './cues.js'

const MAX_LENGTH = 100_000

const linesOf = (markdown: string) => proseIn(markdown.slice(0, MAX_LENGTH)).map(({ text }) => text)

/** One piece of text that a call writes to CLAUDE.md, AGENTS.md or their like. */
export interface InstructionEdit {
  /** The same before and after the call. */
  key: string
  /** Its new lines that read as rules. */
  rules: string[]
}

/** Before the call, a file that is replaced can still be read, to tell its old rules from the new. */
export function instructionEdits(call: ReadableCall, env: HookEnv, when: 'before' | 'after'): InstructionEdit[] {
  const target = commandOf(call) ?? fileOf(call) ?? ''
  if (!INSTRUCTION_FILES.some((file) => target.includes(basename(file)))) return []
  return writtenTexts(readCall(call, env))
    .filter(({ access }) => isInstructionFile(access.path))
    .map(({ access: { path }, text, replaced = when === 'before' ? readText(path).text : '' }) => {
      const old = new Set(linesOf(replaced ?? ''))
      const added = linesOf(text).filter((line) => !old.has(line))
      const rules = added.filter((line) => nominatedIn(line).length || checksOf({ text: line }).length)
      return { key: `edit:${digest(path + text)}`, rules }
    })
}
