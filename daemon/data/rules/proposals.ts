// All that waits for the person's word: what agents proposed, what files and transcripts say, and what lessons call for.

import { homedir } from 'node:os'
import { join } from 'node:path'
import { INSTRUCTION_FILES, userInstructionFiles } from '../../../agents/index.js'
import { draftsOf } from '../../../rules/proposals/from-lessons.js'
import { draftFrom, rulesInFile } from '../../../rules/proposals/from-text.js'
import { ruleFrom } from '../../../rules/rule.js'
import type { Draft } from '../../../rules/schemas.js'
import { withoutBlock } from '../../../rules/sources/marked-block.js'
import { readText } from '../../../settings/read-text.js'
import { selectRows } from '../../../store/select.js'
import { Fault } from '../../../toolcall/fault.js'
import { type Instruction, isWaiting } from '../../../toolcall/instruction.js'
import { projectOf } from '../../../toolcall/project.js'
import type { Daemon } from '../../state/daemon.js'
import { journaledRules } from './journal.js'
import { transcriptDrafts } from './transcripts.js'

const MAX_FROM_A_FILE = 100
const RECENT_CALLS = 2000

function draftsIn(file: string, project?: string): Draft[] {
  const texts = rulesInFile(withoutBlock(readText(file).text ?? '')).slice(0, MAX_FROM_A_FILE)
  return texts.map((text) => draftFrom(ruleFrom({ text, project }, 'file'), { file }))
}

/** The working trees of the latest calls. */
function recentRoots({ store }: Daemon): string[] {
  const rows = selectRows(store.catalog, { type: 'observation' }).slice(-RECENT_CALLS)
  return [...new Set(rows.flatMap((row) => store.observationAt(row)?.root ?? []))]
}

/** The files of `root` count, or else those of the trees lately worked in. Nothing that was accepted, retired or declined is among them. */
export async function allDrafts(daemon: Daemon, root?: string, now = Date.now()): Promise<Draft[]> {
  await daemon.memory.settled()
  const journaled = journaledRules(daemon)
  const derived = [
    ...(root ? [root] : recentRoots(daemon)).flatMap((top) =>
      INSTRUCTION_FILES.flatMap((name) => draftsIn(join(top, name), projectOf(top).id)),
    ),
    ...userInstructionFiles({ ...process.env, HOME: homedir() }).flatMap((file) => draftsIn(file)),
    ...(await transcriptDrafts(daemon)),
    ...draftsOf(daemon.memory.learned, now),
  ]
  const seen = new Set(journaled.map(({ id }) => id))
  const waiting = journaled.filter(isWaiting).reverse()
  return [...waiting.map((rule) => draftFrom(rule)), ...derived.filter(({ id }) => !seen.has(id) && seen.add(id))]
}

export async function findDraft(daemon: Daemon, id: string, root?: string): Promise<Draft> {
  const waiting = journaledRules(daemon).find((rule) => rule.id === id && isWaiting(rule))
  const draft = waiting ? draftFrom(waiting) : (await allDrafts(daemon, root)).find((one) => one.id === id)
  if (!draft) throw new Fault('not_found', `No suggestion has the id ${id} here. Run \`advisor rules suggest\`.`, 404)
  return draft
}

export const ruleOf = (draft: Draft): Instruction => ruleFrom(draft, draft.source)
