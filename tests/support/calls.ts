export const bash = (command, rest = {}) => ({ tool: 'Bash', parameters: { command }, ...rest })

export const failedBash = (command, error, rest = {}) =>
  bash(command, { outcome: 'FAILURE', output: `Exit code 1\n${error}`, ...rest })

export const edit = (file_path, rest = {}) => ({
  tool: 'Edit',
  parameters: { file_path, old_string: 'a', new_string: 'b' },
  ...rest,
})

/** A journal record of an observation. */
export function observationRecord(id, rest = {}) {
  const data = {
    id,
    timestamp: '2026-03-02T10:30:00.000Z',
    project: 'shop',
    outcome: 'SUCCESS',
    ...bash(`echo ${id}`),
    ...rest,
  }
  return { type: 'observation', at: data.timestamp, data }
}

const SUBJECTS = ['cart', 'invoice', 'basket', 'refund', 'coupon', 'parcel', 'ledger', 'stock']

/** Distinct, ordinary calls, to give a store some size. */
export const manyCalls = (count, prefix = 'call') =>
  Array.from({ length: count }, (_, index) =>
    bash(`node scripts/${SUBJECTS[index % SUBJECTS.length]}.js --batch ${prefix}${index}`, {
      id: `${prefix}-${index}`,
      project: 'shop',
      outcome: 'SUCCESS',
      output: 'done',
    }),
  )

/** A call that is warned about once this failure is recorded: MEDIUM, with a remedy. */
export const WRONG_FLAG = {
  command: 'gh pr diff 71 --stat',
  error: 'unknown flag: --stat',
  remedy: 'gh pr diff 71 --name-only',
}

export async function teachWrongFlag(box) {
  await box.observe(failedBash(WRONG_FLAG.command, WRONG_FLAG.error, { id: 'wrong', session_id: 'earlier' }))
  await box.observe(bash(WRONG_FLAG.remedy, { id: 'right', session_id: 'earlier', output: 'cart.js' }))
}

export const decisionOf = (reply) => reply?.hookSpecificOutput?.permissionDecision
export const reasonOf = (reply) => reply?.hookSpecificOutput?.permissionDecisionReason
export const contextOf = (reply) => reply?.hookSpecificOutput?.additionalContext
/** What the model reads, in a pause or in a note. */
export const toldOf = (reply) => reasonOf(reply) ?? contextOf(reply)
