import type { ShellCommand } from '../../commands/shell/command.js'
import type { Call } from '../../toolcall/call.js'
import type { Cause, Observation } from '../../toolcall/observation.js'
import type { ToolUse } from '../../toolcall/parameters.js'

export type PlannedCall = ToolUse & Pick<Call, 'cwd' | 'root'>
export type FinishedCall = PlannedCall & Pick<Observation, 'outcome' | 'output' | 'cause' | 'exit_code'>

/** One program's run. A bare assignment is a step too, whose `command.program` is empty. */
export interface Step {
  command: ShellCommand
  /** Its place among the call's steps, and among the commands that the parser gives. */
  index: number
  /** Where it runs, after `cd` and git's `-C`. What the line does not tell stays in it as `${NAME}`. */
  folder: string
  /** What the line exported before it, and the assignments in front of it. */
  variables: Record<string, string>
  /** The earlier steps that set up its shell: `source .venv/bin/activate`, `nvm use 20`. */
  activations: Step[]
  /** It stands in `$(…)`, or in a script that another step runs, as in `bash -c '…'`. */
  nested: boolean
  /** The author allows for its failure: `x || y`, `if x`, `! x`, `2>/dev/null`. */
  tolerated: boolean
}

export type StepOutcome = 'worked' | 'failed' | 'not-reached' | 'unknown'

export interface FinishedStep extends Step {
  /** A search or a comparison that answers "no" has worked. */
  outcome: StepOutcome
  /**
   * How the outcome is known. `status`: from the exit status, a printed one, or what else ran. `output`: from its own
   * words. `silence`: it ran, its status was lost, and nothing in sight complains.
   */
  basis?: 'status' | 'output' | 'silence'
  cause?: Cause
  /**
   * Its exit status, as far as the line's own status, banners and printed statuses tell. No error text is read for this.
   * `maybe-failed`: the line's status is that of this step or of another in its `&&` chain.
   */
  status?: 'ok' | 'failed' | 'maybe-failed'
  /** The output between the line's own `echo`s around it. Steps with no `echo` between them share it. */
  output: string
}
