// All that waits for the person's word: what agents proposed, what files and transcripts say, and what lessons call for.

import { homedir } from 'node:os'
import { userInstructionFiles } from '../../../agents/index.js'
import { draftsOf } from '../../../rules/proposals/from-lessons.js'
import { draftFrom, rulesInFile } from '../../../rules/proposals/from-text.js'
import { ruleFrom } from '../../../rules/rule.js'
import type { Draft } from '../../../rules/schemas.js'
import { instructionFilesIn } from '../../../rules/sources/files.js'
import { withoutBlock } from '../../../rules/sources/marked-block.js'
import { originAt } from '../../../rules/sources/origin.js'
import { readText } from '../../../settings/read-text.js'
import { Fault } from '../../../toolcall/fault.js'
import { type Instruction, isWaiting } from '../../../toolcall/instruction.js'
import { projectOf } from '../../../toolcall/project.js'
import type { Daemon } from '../../state/daemon.js'
import { journaledRules } from './journal.js'
import { transcriptDrafts } from './transcripts.js'
import { knownTrees } from './trees.js'

const MAX_FROM_A_FILE = 100

export interface Drafts {
  drafts: Draft[]
  /** A sentence for each instruction file that could not be read. */
  unread: string[]
}

function draftsIn(file: string, root?: string): Drafts {
  const { text = '', fault } = readText(file)
  const project = root && projectOf(root).id
  const drafts = rulesInFile(withoutBlock(text))
    .slice(0, MAX_FROM_A_FILE)
    .map(({ text, lines }) => draftFrom(ruleFrom({ text, project, ...originAt(file, lines, root) }, 'file'), { file }))
  return { drafts, unread: fault ? [`No rule was read from ${file}: ${fault}.`] : [] }
}

/** A rule that was given its check for the same lines knows their exceptions, which the built-in reader may not. */
function standsFor(rule: Instruction, { origin, project }: Draft): boolean {
  if (!rule.check || !(rule.active || isWaiting(rule)) || (rule.project ?? project) !== project) return false
  const { file, digests = [] } = rule.origin ?? {}
  return origin !== undefined && origin.file === file && origin.digests.some((one) => digests.includes(one))
}

/**
 * The files of `root` count, or else those of every known project. Nothing that was accepted, retired or declined is
 * among them. Transcripts and lessons take long to go through, so `atOnce` leaves them out.
 */
export async function allDrafts(
  daemon: Daemon,
  { root, now = Date.now(), atOnce }: { root?: string; now?: number; atOnce?: boolean },
): Promise<Drafts> {
  const filed: Drafts[] = []
  for (const top of root ? [root] : knownTrees(daemon).values())
    filed.push(...(await instructionFilesIn(top)).map((file) => draftsIn(file, top)))
  filed.push(...userInstructionFiles({ ...process.env, HOME: homedir() }).map((file) => draftsIn(file)))
  const derived = filed.flatMap(({ drafts }) => drafts)
  if (!atOnce) {
    await daemon.memory.settled()
    derived.push(...(await transcriptDrafts(daemon)), ...draftsOf(daemon.memory.learned, now))
  }
  const journaled = journaledRules(daemon).filter(({ proposal }) => proposal !== 'restored')
  const seen = new Set(journaled.map(({ id }) => id))
  const waiting = journaled.filter(isWaiting).reverse()
  const open = derived.filter((draft) => !journaled.some((rule) => standsFor(rule, draft)))
  return {
    drafts: [...waiting.map((rule) => draftFrom(rule)), ...open.filter(({ id }) => !seen.has(id) && seen.add(id))],
    unread: filed.flatMap(({ unread }) => unread),
  }
}

export async function findDraft(daemon: Daemon, id: string, root?: string): Promise<Draft> {
  const waiting = journaledRules(daemon).find((rule) => rule.id === id && isWaiting(rule))
  const among = async (atOnce: boolean) =>
    (await allDrafts(daemon, { root, atOnce })).drafts.find((one) => one.id === id)
  const draft = waiting ? draftFrom(waiting) : ((await among(true)) ?? (await among(false)))
  if (!draft) throw new Fault('not_found', `No suggestion has the id ${id} here. Run \`advisor rules suggest\`.`, 404)
  return draft
}

export const ruleOf = (draft: Draft): Instruction => ruleFrom(draft, draft.source)
