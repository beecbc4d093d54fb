// What an edit adds to a step, and what it takes away.

import { meansUnattended } from '../../commands/hangs.js'
import { isOption, optionName } from '../../commands/options.js'
import type { Edit } from './cure.js'

export const textsOf = (edit: Edit): string[] =>
  edit.type === 'replace' ? edit.to : edit.type === 'append' ? edit.words : 'text' in edit ? [edit.text] : []

export const wordsAdded = (edit: Edit): string[] =>
  textsOf(edit).filter((word) => edit.type !== 'replace' || !edit.from.includes(word))

/** Other than the program. A step without these words does not have the fault. */
export function wordsGone(edit: Edit): string[] {
  if (edit.type === 'drop') return [edit.option]
  return edit.type === 'replace' && !edit.leads ? edit.from.filter((word) => !edit.to.includes(word)) : []
}

export const optionsGone = (edit: Edit): string[] => wordsGone(edit).filter(isOption)

export const onlyAdds = (edit: Edit): boolean =>
  edit.type === 'replace'
    ? edit.to.length > edit.from.length && edit.from.every((word) => edit.to.includes(word))
    : 'text' in edit || edit.type === 'append'

export const addsOnly = (edits: Edit[]): boolean => edits.length > 0 && edits.every(onlyAdds)

/** `bun run test` and `cargo +nightly test` have another runner than `bun test` and `cargo test`. */
export const addsVerb = (edit: Edit): boolean =>
  edit.type === 'replace' && onlyAdds(edit) && wordsAdded(edit).every((word) => /^\+?[a-z]+$/.test(word))

export const hasEdit = (edits: Edit[], ...types: Edit['type'][]): boolean =>
  edits.some(({ type }) => types.includes(type))

/** An activated environment, a launcher or another program. */
export const startsOtherwise = (edits: Edit[]): boolean =>
  edits.some((edit) => edit.type === 'setup' || 'leads' in edit)

/** They change where or by what a step is run, which nobody does by chance. */
export const surrounds = (edits: Edit[]): boolean =>
  startsOtherwise(edits) || edits.some(addsVerb) || hasEdit(edits, 'variable', 'folder')

export const firstStepOf = (edits: Edit[]): string | undefined => edits.find((edit) => edit.type === 'first')?.text

export const variablesIn = (edits: Edit[]): string[] =>
  edits.flatMap((edit) => (edit.type === 'variable' ? optionName(edit.text) : []))

export const stopsWaiting = (edits: Edit[]): boolean =>
  hasEdit(edits, 'parameter') || edits.flatMap(textsOf).some(meansUnattended)

/** `npm test --watch` to `npm test -- --watch`. */
export const handsOn = (edit: Edit): boolean => edit.type === 'replace' && edit.to[0] === '--'

/** `-p core` to `-p shop-core`. */
export const renamesValue = (edit: Edit): boolean =>
  edit.type === 'reshape'
    ? edit.after !== undefined
    : edit.type === 'replace' && edit.from.length === 2 && edit.from[0] === edit.to[0] && isOption(edit.to[0] ?? '')

/** Stands for a value that is not passed on: `API_TOKEN=…`. */
export const BLANK = '…'

export const hasBlank = (edits: Edit[]): boolean => edits.flatMap(textsOf).some((text) => text.endsWith(`=${BLANK}`))
