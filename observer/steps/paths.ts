// The ways that a line can run, as a graph. Each fact that is learned removes the paths that contradict it, and what all
// remaining paths agree on is known: `a && b; c` that printed b's banner had `a` work, whatever its exit status.

import { fixedStatus } from '../../commands/shell/builtins.js'
import type { Flow } from '../../commands/shell/command.js'
import type { Plan } from './plan.js'

export type Status = 'ok' | 'failed'
/** What may have become of a step, as bits. */
export const OK = 1
export const FAILED = 2
export const SKIPPED = 4
export const RAN = OK | FAILED
const ANY = RAN | SKIPPED

/** A step that ends, and where the line goes on after each status. Without a step, a choice that nothing records. */
interface Node {
  step?: number
  ok?: Node
  failed?: Node
  /** Every step of an earlier turn has run or been skipped. */
  turn: number
  id: number
}

/** Where a piece of the line leads: after it worked, after it failed, and after `exit` with either status. */
interface Exits {
  ok?: Node
  failed?: Node
  exit: { ok?: Node; failed?: Node }
  /** `set -e` does not apply, as left of `&&` or in the test of an `if`. */
  tested: boolean
}

export interface Evidence {
  exit?: Status
  /** The status of what ran just before a step, as `echo $?` prints it. */
  statusBefore: Map<number, Status>
  /** An agent's shell may run the line in a way that turns `set -e` off. */
  errexit: boolean
}

export interface Paths {
  /** For each step, the bits of what may have become of it. All are 0 where no path fits the evidence. */
  possible(): number[]
  /** Narrows a step to these bits, unless no path would be left. */
  assume(step: number, bits: number): boolean
  /** The steps whose failure would be the line's exit status. */
  enders(): number[]
}

/** The steps in the order in which they end: `$(a)` before the command that holds it, `bash -c b` after `b`. */
function inOrder(flow: Flow, plan: Plan, order: number[] = []): number[] {
  const parts =
    flow.kind === 'command'
      ? [...flow.substitutions, ...flow.scripts]
      : flow.kind === 'if'
        ? [flow.test, flow.yes, flow.no]
        : flow.items
  for (const part of parts) inOrder(part, plan, order)
  if (flow.kind === 'command') order.push(plan.stepOf.get(flow.command)?.index ?? 0)
  return order
}

/** The nodes come out with each one after all that it leads to. */
function graphOf(root: Flow, plan: Plan, order: number[], { exit, statusBefore, errexit }: Evidence) {
  const nodes: Node[] = []
  const turns = new Map(order.map((step, turn) => [step, turn]))
  function node(ok: Node | undefined, failed: Node | undefined, step?: number): Node | undefined {
    if (!ok && !failed) return undefined
    if (step === undefined && (ok === failed || !ok || !failed)) return ok ?? failed
    const turn = step === undefined ? Math.min(ok?.turn ?? 0, failed?.turn ?? 0) : (turns.get(step) ?? 0)
    const made = { step, ok, failed, turn, id: nodes.length }
    nodes.push(made)
    return made
  }
  const after = (next: Node | undefined, to: Exits, status: Status): Exits => {
    const printed = next?.step === undefined ? undefined : statusBefore.get(next.step)
    return { ...to, [status]: printed && printed !== status ? undefined : next }
  }
  const before = (next: Node | undefined, to: Exits): Exits => after(next, after(next, to, 'ok'), 'failed')
  const indexOf = (flow?: Flow) => (flow?.kind === 'command' ? plan.stepOf.get(flow.command)?.index : undefined)
  const placing = (flow?: Flow) => plan.placings[indexOf(flow) ?? -1]
  const stopping = (flow: Flow | undefined, to: Exits): Exits =>
    errexit && !to.tested && placing(flow)?.errexit ? { ...to, failed: to.exit.failed } : to

  function command(flow: Flow & { kind: 'command' }, exits: Exits): Node | undefined {
    const { command, substitutions, scripts } = flow
    const step = indexOf(flow)
    const to = command.program === 'exit' ? exits.exit : stopping(flow, exits)
    const status = command.program || substitutions.length ? fixedStatus(command) : 'ok'
    const [ok, failed] = [status === 'failed' ? undefined : to.ok, status === 'ok' ? undefined : to.failed]
    // `x=$(a)` and `bash -c a` end with the status of `a`.
    const passesOn = !command.program || placing(flow)?.relays
    const inner = command.program ? scripts[0] : substitutions.at(-1)
    let entry: Node | undefined
    if (passesOn && inner) {
      const ends = { ok: node(ok, undefined, step), failed: node(undefined, failed, step) }
      entry = compile(inner, { ...ends, exit: ends, tested: false })
    } else {
      entry = node(ok, failed, step)
      if (scripts.length) entry = compile({ kind: 'maybe', items: scripts }, before(entry, exits))
    }
    const earlier = command.program ? substitutions : substitutions.slice(0, -1)
    return earlier.reduceRight((next, item) => compile(item, before(next, { ...exits, tested: true })), entry)
  }

  function pipe({ items, negated }: Flow & { kind: 'pipe' }, exits: Exits): Node | undefined {
    const last = items.at(-1)
    const { ok, failed } = negated ? { ok: exits.failed, failed: exits.ok } : stopping(last, exits)
    const part = (item: Flow, ends: Exits['exit']) => compile(item, { ...ends, exit: ends, tested: true })
    const pipefail = items.some((item) => placing(item)?.pipefail)
    // With pipefail, the rest of a pipeline is there twice: once for when all has worked so far.
    let [clean, tainted] = [ok, failed]
    for (const item of items.toReversed()) {
      const next = pipefail || item === last ? tainted : clean
      clean = part(item, { ok: clean, failed: next })
      if (pipefail && item.kind === 'command' && !item.scripts.length && !item.substitutions.length) {
        tainted = part(item, { ok: tainted, failed: tainted })
      } else tainted = node(clean, tainted)
    }
    return clean
  }

  function compile(flow: Flow, to: Exits): Node | undefined {
    switch (flow.kind) {
      case 'command':
        return command(flow, to)
      case 'pipe':
        return pipe(flow, to)
      case 'if':
        return compile(flow.test, { ...to, ok: compile(flow.yes, to), failed: compile(flow.no, to), tested: true })
      case 'maybe':
        return flow.items.reduceRight(
          (next, item) => node(compile(item, { ...to, ok: next, failed: next, tested: true }), next),
          flow.background ? to.ok : node(to.ok, to.failed),
        )
      case 'chain': {
        let exits = to
        for (let index = flow.items.length - 1; index > 0; index--) {
          const entry = compile(flow.items[index] as Flow, exits)
          exits = after(entry, { ...exits, tested: true }, flow.operators[index - 1] === '&&' ? 'ok' : 'failed')
        }
        return flow.items[0] && compile(flow.items[0], exits)
      }
      case 'list': {
        let exits = flow.subshell ? { ...to, exit: { ok: to.ok, failed: to.failed } } : to
        let entry = to.ok
        for (const item of flow.items.toReversed()) {
          entry = compile(item, exits)
          exits = before(entry, exits)
        }
        return entry
      }
    }
  }

  const [worked, gaveUp] = [0, 1].map((id): Node => ({ turn: order.length, id })) as [Node, Node]
  nodes.push(worked, gaveUp)
  const ends = { ok: exit === 'failed' ? undefined : worked, failed: exit === 'ok' ? undefined : gaveUp }
  return { nodes, gaveUp, start: compile(root, { ...ends, exit: ends, tested: false }) }
}

export function pathsOf(plan: Plan, evidence: Evidence): Paths {
  const root = plan.flow ?? { kind: 'list', items: [] }
  const order = inOrder(root, plan)
  const { nodes, start, gaveUp } = graphOf(root, plan, order, evidence)
  const allowed = plan.steps.map(() => ANY)

  const relays = ({ step = -1 }: Node) => plan.placings[step]?.relays || plan.steps[step]?.command.program === ''
  const givesUp = (to: Node | undefined): boolean =>
    to === gaveUp || (to !== undefined && relays(to) && !to.ok && givesUp(to.failed))

  function solve() {
    // A path may not jump over a step that is known to have run. This is the first such turn from each turn on.
    const nextRun = [...order.map(() => 0), order.length]
    for (let turn = order.length - 1; turn >= 0; turn--) {
      nextRun[turn] = (allowed[order[turn] as number] as number) & SKIPPED ? (nextRun[turn + 1] as number) : turn
    }
    const leadsOn = new Uint8Array(nodes.length).fill(1, 0, 2)
    const firstSkipped = (from: Node) => from.turn + Number(from.step !== undefined)
    const takes = (from: Node, to: Node | undefined, bit: number): to is Node =>
      to !== undefined &&
      leadsOn[to.id] === 1 &&
      (from.step === undefined || ((allowed[from.step] as number) & bit) > 0) &&
      to.turn <= (nextRun[firstSkipped(from)] as number)
    for (const from of nodes) if (takes(from, from.ok, OK) || takes(from, from.failed, FAILED)) leadsOn[from.id] = 1

    const possible = plan.steps.map(() => 0)
    const enders = new Set<number>()
    if (!start || !leadsOn[start.id] || start.turn > (nextRun[0] as number)) return { fits: false, possible, enders }
    const reached = new Set([start])
    const skippedUntil = new Uint32Array(order.length + 1).fill(start.turn, 0, 1)
    for (const from of nodes.toReversed()) {
      if (!reached.has(from)) continue
      for (const [to, bit] of [[from.ok, OK] as const, [from.failed, FAILED] as const]) {
        if (!takes(from, to, bit)) continue
        reached.add(to)
        skippedUntil[firstSkipped(from)] = Math.max(skippedUntil[firstSkipped(from)] as number, to.turn)
        if (from.step === undefined) continue
        possible[from.step] = (possible[from.step] as number) | bit
        if (bit === FAILED && !relays(from) && givesUp(to)) enders.add(from.step)
      }
    }
    let until = 0
    for (const [turn, step] of order.entries()) {
      until = Math.max(until, skippedUntil[turn] as number)
      if (turn < until) possible[step] = (possible[step] as number) | SKIPPED
    }
    return { fits: true, possible, enders }
  }

  let solved = solve()
  return {
    possible: () => solved.possible,
    enders: () => [...solved.enders].sort((a, b) => a - b),
    assume(step, bits) {
      const possible = solved.possible[step] ?? 0
      if (!(possible & bits)) return false
      allowed[step] = (allowed[step] as number) & bits
      if (possible & ~bits) solved = solve()
      return true
    },
  }
}
