import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { type Paths, pathsFor } from '../settings/paths.js'
import type { Assessment } from '../toolcall/assessment.js'
import type { Pressure, Proposal } from '../toolcall/call.js'
import { Fault } from '../toolcall/fault.js'
import type { Report } from '../toolcall/observation.js'
import { summaryOf } from '../toolcall/parameters.js'
import { MAX_QUERY_LENGTH, type SearchResponse } from '../toolcall/search.js'
import { type Client, connect } from './connect.js'

export interface SessionObserverOptions {
  /** Stands for `ADVISOR_HOME`. */
  observationsDir?: string
  /** Default: a new one. */
  sessionId?: string
}

export interface CallContext {
  /** Default: the project that `cwd` lies in. */
  project?: string
  /** Default: this process's, unless `project` is given. */
  cwd?: string
  pressure?: Pressure
  /** The instructions in force. Their number is recorded. */
  instructions?: unknown[]
}

export interface GovernedCall {
  tool: string
  parameters: object
  decision?: Report['governance_decision']
  /** The gates or services that looked at the call. */
  services?: string[]
  context?: CallContext
}

export interface CallResult {
  success: boolean
  error?: string | Error | null
  output?: string
}

/** Records one session's tool calls and asks about the next, through the daemon, which it starts if need be. */
export class SessionObserver {
  readonly sessionId: string
  readonly #paths: Paths
  readonly #inFlight = new Set<Promise<unknown>>()
  #client?: Promise<Client>

  constructor({ observationsDir, sessionId = randomUUID() }: SessionObserverOptions = {}) {
    this.sessionId = sessionId
    this.#paths = pathsFor(observationsDir ? { ...process.env, ADVISOR_HOME: observationsDir } : process.env)
  }

  /** What history says about a call. Records nothing. */
  analyzeRisk(tool: string, parameters: object, context?: CallContext): Promise<Assessment> {
    return this.#post('/assess', this.#proposal(tool, parameters, context))
  }

  /** Resolves once the call is in the journal and the lessons have taken it in. */
  recordObservation(
    { tool, parameters, decision, services, context }: GovernedCall,
    { success, error, output }: CallResult,
  ): Promise<{ id: string }> {
    return this.#post('/observations', {
      ...this.#proposal(tool, parameters, context),
      // With an id of its own, a request that is sent twice is stored once.
      id: randomUUID(),
      outcome: success ? 'SUCCESS' : 'FAILURE',
      output,
      error: error instanceof Error ? error.message : (error ?? undefined),
      governance_decision: decision,
      services_invoked: services,
    } satisfies Report)
  }

  /** Past calls of this tool that are like this one, in any project. */
  querySimilarDecisions(tool: string, parameters: object): Promise<SearchResponse> {
    return this.#post('/search', {
      query: summaryOf(this.#proposal(tool, parameters)).slice(0, MAX_QUERY_LENGTH).trim() || tool,
      filters: { tool },
    })
  }

  /** Waits for requests under way. The daemon is shared, and leaves by itself when idle. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#inFlight)
  }

  #proposal(tool: string, parameters: object, stated?: CallContext | null): Proposal {
    const { project, cwd, pressure, instructions } = stated ?? {}
    const context = { pressure_level: pressure, instructions_active: instructions?.length }
    return {
      tool,
      parameters: parameters as Proposal['parameters'],
      session_id: this.sessionId,
      project,
      cwd: !cwd && project ? undefined : resolve(cwd ?? '.'),
      context,
    }
  }

  #post<Answer>(path: string, body: object): Promise<Answer> {
    const attempt = async () => {
      this.#client ??= connect(this.#paths)
      try {
        return await (await this.#client).post<Answer>(path, body)
      } catch (error) {
        this.#client = undefined
        throw error
      }
    }
    // The daemon may have left since the last request.
    const answer = attempt().catch((error) =>
      error instanceof Fault && error.code === 'unreachable' ? attempt() : Promise.reject(error),
    )
    const forget = () => this.#inFlight.delete(answer)
    this.#inFlight.add(answer)
    answer.then(forget, forget)
    return answer
  }
}
