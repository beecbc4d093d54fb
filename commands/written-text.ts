import { isRecord } from '../toolcall/json.js'
import { textOf } from '../toolcall/parameters.js'
import type { Access } from './accesses.js'
import type { ReadCall } from './call.js'
import { inputOf, outputOf } from './output.js'

/** Text that a call puts into a file, and what it takes the place of. */
export interface WrittenText {
  access: Access
  text: string
  /** Missing where the call replaces the whole file. */
  replaced?: string
  /** `replaced` is a regular expression, as in `sed`, so the result cannot be worked out from it. */
  byPattern?: boolean
}

/** `s/old/new/` */
const SUBSTITUTION = /(?<![a-z])s([/|#,@])((?:\\.|(?!\1)[^\\]){0,500})\1((?:\\.|(?!\1)[^\\]){0,500})\1/g

function writtenBy(access: Access, { call }: ReadCall): WrittenText[] {
  const { command } = access
  if (command?.program === 'sed') {
    const edits = command.args.flatMap(({ value }) => [...value.matchAll(SUBSTITUTION)])
    return edits.map(([, , from = '', text = '']) => ({
      access,
      text,
      replaced: from.replaceAll('\\', ''),
      byPattern: true,
    }))
  }
  if (command) {
    // `echo x > a`, `cat <<EOF >> a`, `echo x | tee -a a`
    const text = (outputOf(command) ?? (command.program === 'tee' ? inputOf(command) : undefined))?.value
    const appends = command.redirects.some(({ operator }) => operator.includes('>>')) || / -a\b/.test(command.text)
    return text ? [{ access, text, replaced: appends ? '' : undefined }] : []
  }
  const { edits } = call.parameters
  return (Array.isArray(edits) ? edits.filter(isRecord) : [call.parameters]).flatMap((edit): WrittenText | [] => {
    const [content, piece] = [textOf(edit.content), edit.new_string ?? edit.new_source ?? edit.newText]
    if (content) return { access, text: content }
    return typeof piece === 'string'
      ? { access, text: piece, replaced: textOf(edit.old_string ?? edit.oldText) ?? '' }
      : []
  })
}

export const writtenTexts = (read: ReadCall): WrittenText[] =>
  read.accesses.flatMap((access) => (access.kind === 'write' ? writtenBy(access, read) : []))
