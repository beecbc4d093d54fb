// The journal's rules and proposals, and each change to them.
import { saveInstructions } from '../../../rules/index.js'
import { replacedBy } from '../../../rules/requests/question.js'
import { ruleFrom } from '../../../rules/rule.js'
import { Fault, messageOf } from '../../../toolcall/fault.js'
import { type Instruction, isInForce, isWaiting } from '../../../toolcall/instruction.js'
import type { Daemon } from '../../state/daemon.js'
import { rules } from '../../state/projections.js'

/** Every call is held against each of them. */
const MAX_IN_FORCE = 200
const MAX_WAITING = 200

/** Each rule and proposal in its latest state, retired and declined ones included, oldest first. */
export const journaledRules = ({ projections }: Daemon): Instruction[] => [...projections.get(rules).values()]

/** Those that are or were in force. */
export const journaledInstructions = (daemon: Daemon): Instruction[] =>
  journaledRules(daemon).filter(({ proposal }) => !proposal)

/** Gates read a file, not the journal. It is written first, so that a rule is never confirmed and then not enforced. */
export function saveRules(daemon: Daemon, rules: Instruction[]): void {
  const at = new Date().toISOString()
  const before = journaledRules(daemon)
  try {
    saveInstructions(daemon.paths, [...new Map([...before, ...rules].map((rule) => [rule.id, rule])).values()])
    daemon.append(
      rules.map((data) => ({ type: 'instruction', at, data, root: daemon.workingTrees.get(data.project ?? '') })),
    )
  } catch (error) {
    if (error instanceof Fault && error.code === 'too_many') throw error
    daemon.guarded('Restoring the rules', () => saveInstructions(daemon.paths, before))
    const remedy = `Free some space, and check that ${daemon.paths.home} is writable.`
    throw new Fault('not_saved', `No rule was changed: ${messageOf(error)}. ${remedy}`, 507)
  }
}

export function findRule(daemon: Daemon, id: string): Instruction {
  const found = journaledRules(daemon).find((rule) => rule.id === id)
  if (!found) throw new Fault('not_found', 'No rule has this id. `advisor rules list` lists them.', 404)
  return found
}

const ended = (rule: Instruction): Instruction => ({ ...rule, active: false, proposal: rule.proposal && 'declined' })

/** Puts a rule in force. It takes the place of the one that is `edited`, and of any with the same text in that project. */
export function addRule(daemon: Daemon, rule: Instruction, edited?: string): Instruction {
  const now = new Date().toISOString()
  const live = journaledRules(daemon).filter((other) => isInForce(other, now) || isWaiting(other))
  const replaced = live.filter((other) => other.id === edited || replacedBy(rule, [other]).length)
  if (live.filter((other) => other.active && !replaced.includes(other)).length >= MAX_IN_FORCE)
    throw new Fault('too_many', `${MAX_IN_FORCE} instructions are in force, which is the limit. Retire one first.`)
  const before = replaced.filter(({ active }) => active)
  const earlier = [...new Set([rule, ...before].flatMap(({ id, earlier = [] }) => [...earlier, id]))].filter(
    (id) => id !== rule.id,
  )
  const added = {
    ...rule,
    repeats: replaced.find(({ repeats }) => repeats)?.repeats ?? rule.repeats,
    earlier: earlier.length ? earlier : undefined,
    created: before[0]?.created ?? rule.created,
  }
  saveRules(daemon, [...replaced.filter(({ id }) => id !== rule.id).map(ended), added])
  return added
}

/** Keeps a rule until a person accepts it. One that is in force or waits already stays as it is. */
export function proposeRule(daemon: Daemon, rule: Instruction): Instruction {
  const all = journaledRules(daemon)
  const known = all.find(({ id }) => id === rule.id)
  if (known && (isWaiting(known) || isInForce(known, new Date().toISOString()))) return known
  if (all.filter(isWaiting).length >= MAX_WAITING)
    throw new Fault('too_many', `${MAX_WAITING} proposals wait, which is the limit. See \`advisor rules suggest\`.`)
  const proposal = { ...rule, active: false, proposal: 'new' as const }
  saveRules(daemon, [proposal])
  return proposal
}

/** Retires a rule, or declines a proposal. */
export function endRule(daemon: Daemon, rule: Instruction): Instruction {
  if (rule.active || isWaiting(rule)) saveRules(daemon, [ended(rule)])
  return ended(rule)
}

/** Undoes `endRule`. */
export function restoreRule(daemon: Daemon, rule: Instruction): Instruction {
  if (isInForce(rule, new Date().toISOString()) || isWaiting(rule)) return rule
  if (!rule.proposal) return addRule(daemon, { ...rule, active: true, expires: ruleFrom(rule).expires })
  const restored: Instruction = { ...rule, proposal: rule.text ? 'announced' : 'restored' }
  saveRules(daemon, [restored])
  return restored
}
