// What a line prints about itself: banners such as `echo "--- tests"`, and statuses such as `echo "exit=$?"`.

import { valuesOf } from '../../commands/options.js'
import { outputOf } from '../../commands/output.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import type { Status } from './paths.js'
import type { Plan } from './plan.js'
import type { Step } from './step.js'
import { sinksOf } from './streams.js'

const STATUS = /\$\?|\$\{?(?:\?|PIPESTATUS(?:\[0\])?|pipestatus\[1\])\}?/
/** How advisor, the agents and transcripts mark what they left out of a long output. */
const CUT = /^…$|^\W{0,6}(?:\d+ \w+ )?(?:trimmed|truncated|omitted)\b|^<persisted-output>|…\d+ \w+ truncated…/m

export const isCut = (output: string): boolean => CUT.test(output)

/** Steps with no banner between them, and the output that is theirs. */
export interface Section {
  steps: Step[]
  output: string
}

export interface Printed {
  /** Steps whose banner is in the output, and those whose banner is surely not. */
  ran: number[]
  skipped: number[]
  statusBefore: Map<number, Status>
  /** From `${PIPESTATUS[0]}`, which tells of a step and not of its pipeline. */
  statusOf: Map<number, Status>
  sections: Section[]
  /** Whether the line itself wrote this line of the output. */
  isEchoed(line: string): boolean
}

/** What an `echo` or `printf` prints, as written. */
export function echoedText({ program, args }: ShellCommand): string {
  const words = valuesOf(args).filter((word) => !/^-[neE]+$/.test(word))
  const text = program === 'printf' ? words[0]?.replace(/%[sd]/, () => words[1] ?? '') : words.join(' ')
  return (text ?? '').replaceAll('\\n', '').trim()
}

/** An `echo` whose text goes straight to the output, once. */
function isBanner({ command, index }: Step, { placings }: Plan): boolean {
  if (command.program !== 'echo' && command.program !== 'printf') return false
  const { pipedTo, unordered } = placings[index] ?? {}
  return !pipedTo && !unordered && !command.substitutedInto && /out|err/.test(sinksOf(command).stdout)
}

interface Banner {
  step: Step
  /** The line that it prints, or what stands before and after a status in it. */
  before: string
  after?: string
  /** The step that reads the status: this one, or `rc=$?` before it. */
  reader?: Step
}

function bannerOf(step: Step, plan: Plan): Banner | undefined {
  const text = echoedText(step.command)
  const name = /\$\{?(\w+)\}?/.exec(text)
  const keeps = ({ command }: Step) => !command.program && Object.hasOwn(command.env, name?.[1] ?? '')
  const keeper = name && !STATUS.test(text) ? plan.steps.slice(0, step.index).findLast(keeps) : undefined
  const kept = keeper && STATUS.test(keeper.command.env[name?.[1] ?? ''] ?? '')
  const slot = kept ? name : STATUS.exec(text)
  if (slot) {
    const [before, after] = [text.slice(0, slot.index), text.slice(slot.index + slot[0].length)]
    return `${before}${after}`.includes('$') ? undefined : { step, before, after, reader: kept ? keeper : step }
  }
  const printed = outputOf(step.command)
  const line = printed?.dynamic ? undefined : /\S.*/.exec(printed?.value ?? '')?.[0].trim()
  return line && !/[\\%]/.test(line) ? { step, before: line } : undefined
}

function statusIn(line: string, { before, after = '' }: Banner): Status | undefined {
  if (!line.startsWith(before) || !line.endsWith(after)) return undefined
  const status = line.slice(before.length, line.length - after.length)
  return /^\d{1,3}$/.test(status) ? (Number(status) ? 'failed' : 'ok') : undefined
}

/** `a` for the step after `a | b | c`. */
function pipelineStart({ index }: Step, { steps, stepOf }: Plan): Step | undefined {
  let command = steps[index - 1]?.command
  while (command?.pipedFrom) command = command.pipedFrom
  return command && stepOf.get(command)
}

function sectionsOf(steps: Step[], lines: string[], found: { step: Step; line: number }[]): Section[] {
  const sections: Section[] = []
  let from = { step: 0, line: 0 }
  const close = (step: number, line?: number) =>
    sections.push({ steps: steps.slice(from.step, step), output: lines.slice(from.line, line).join('\n') })
  for (const { step, line } of found.sort((a, b) => a.step.index - b.step.index)) {
    if (line < from.line) continue
    close(step.index, line)
    from = { step: step.index, line: line + 1 }
  }
  close(steps.length)
  return sections
}

export function readPrinted(plan: Plan, output: string, exit: Status | undefined): Printed {
  const echoes = plan.steps.filter(({ command }) => command.program === 'echo' || command.program === 'printf')
  const said = echoes.map(({ command }) => valuesOf(command.args).join(' ')).join(' ')
  const printed: Printed = {
    ran: [],
    skipped: [],
    statusBefore: new Map(),
    statusOf: new Map(),
    sections: [{ steps: plan.steps, output }],
    isEchoed: (line) => said.includes(line),
  }
  const banners = echoes.flatMap((step) => (isBanner(step, plan) && bannerOf(step, plan)) || [])
  if (!banners.length || !output) return printed

  const lines = output.split('\n')
  const trimmed = lines.map((line) => line.trim())
  const whole = !isCut(output)
  const found: { step: Step; line: number }[] = []
  const alike = new Map<string, Banner[]>()
  for (const banner of banners) {
    const key = `${banner.before}\n${banner.after}`
    alike.set(key, [...(alike.get(key) ?? []), banner])
  }
  for (const group of alike.values()) {
    const [first] = group as [Banner]
    const places: number[] = []
    for (const [at, line] of trimmed.entries())
      if (first.reader ? statusIn(line, first) : line === first.before) places.push(at)
    if (!places.length && whole && first.before && !output.includes(first.before)) {
      printed.skipped.push(...group.map(({ step }) => step.index))
    }
    // Of three `echo ---`, two lines are the first two only if the line stopped early.
    const stopped = whole && exit === 'failed' && group.every(({ step }) => step.command.joiner === '&&')
    if (places.length > group.length || (places.length < group.length && !stopped)) continue
    for (const [nth, line] of places.entries()) {
      const { step, reader } = group[nth] as Banner
      printed.ran.push(step.index)
      found.push({ step, line })
      const status = reader && statusIn(trimmed[line] ?? '', first)
      if (!reader || !status) continue
      if (!/pipestatus/i.test(reader.command.text)) printed.statusBefore.set(reader.index, status)
      else printed.statusOf.set(pipelineStart(reader, plan)?.index ?? -1, status)
    }
  }
  return found.length ? { ...printed, sections: sectionsOf(plan.steps, lines, found) } : printed
}
