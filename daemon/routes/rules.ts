import { z } from 'zod'
import { stopsCalls } from '../../rules/checks/check.js'
import { explained } from '../../rules/describe.js'
import { idsAskedIn } from '../../rules/requests/question.js'
import { ruleFrom } from '../../rules/rule.js'
import { consolidationSchema, draftSchema, type Explained, explainedSchema } from '../../rules/schemas.js'
import { checksOf } from '../../rules/wording/read.js'
import type { OpenCall } from '../../session/state.js'
import { nameSchema, timestampSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { type Instruction, isInForce, statedRuleSchema } from '../../toolcall/instruction.js'
import { commandOf } from '../../toolcall/parameters.js'
import { consolidate, countWaiting } from '../data/consolidate.js'
import {
  addRule,
  endRule,
  findRule,
  journaledInstructions,
  journaledRules,
  proposeRule,
} from '../data/rules/journal.js'
import { findDraft, ruleOf } from '../data/rules/proposals.js'
import { tryRules } from '../data/rules/trial.js'
import type { Daemon } from '../state/daemon.js'
import { type App, gives, takes } from './routing.js'

const DEFAULT_LIMIT = 20
/** A few seconds' work. */
const MAX_TRIED_CALLS = 50_000

const params = z.object({ id: z.string() })
const rootQuery = z.object({ root: nameSchema.optional() })
const scopeQuery = rootQuery.extend({ project: nameSchema.optional(), at: timestampSchema.optional() })

/** The agent in whose shell the CLI runs. */
const shellSchema = z.object({ agent: nameSchema, session_id: nameSchema.optional() })
type Shell = z.infer<typeof shellSchema>

const addSchema = statedRuleSchema.extend({
  dry_run: z.boolean().optional(),
  propose: z.boolean().optional(),
  shell: shellSchema.optional(),
})

/** `openCalls` gives the calls that agents have announced and not yet finished. */
export function ruleRoutes(app: App, daemon: Daemon, openCalls: () => OpenCall[]): void {
  /** An agent can run the CLI from a script, where no gate sees it. A person's `!advisor …` is inside no call. */
  function isUnconfirmed({ id }: Instruction, shell?: Shell): boolean {
    const running = openCalls().filter(
      ({ call, decision, origin }) =>
        origin.agent === shell?.agent &&
        (shell.session_id ?? origin.session_id) === origin.session_id &&
        commandOf(call) !== undefined &&
        decision.decision !== 'deny',
    )
    return running.length > 0 && !running.some(({ decision }) => idsAskedIn(decision).includes(id))
  }

  async function withTrials(rules: Instruction[]): Promise<Explained[]> {
    const tried = await tryRules(daemon, rules, { latest: MAX_TRIED_CALLS })
    return tried.map(({ instruction, trial }) => ({
      ...explained(instruction),
      trial: checksOf(instruction).some(stopsCalls) ? trial : undefined,
    }))
  }
  const withTrial = async (rule: Instruction) => (await withTrials([rule]))[0] as Explained

  app.openapi(
    {
      method: 'post',
      path: '/instructions',
      summary:
        'Adds a rule, for `project` or else for all. The same text again updates it. `propose` leaves it to be accepted, and `dry_run` stores nothing.',
      request: takes(addSchema),
      responses: gives('The rule, what it stops, and what it would have stopped', explainedSchema),
    },
    async (c) => {
      const { dry_run, propose, shell, ...stated } = c.req.valid('json')
      const rule = ruleFrom(stated, shell || propose ? 'agent' : 'person')
      const keep = propose || isUnconfirmed(rule, shell) ? proposeRule : addRule
      return c.json(await withTrial(dry_run ? rule : keep(daemon, rule)), 200)
    },
  )

  app.openapi(
    {
      method: 'post',
      path: '/rules/batch',
      summary: 'Keeps several rules as proposals, each tried on the history.',
      request: takes(z.object({ rules: z.array(statedRuleSchema) })),
      responses: gives('The proposals', z.object({ instructions: z.array(explainedSchema) })),
    },
    async (c) => {
      const rules = c.req.valid('json').rules.map((stated) => ruleFrom(stated, 'agent'))
      return c.json({ instructions: await withTrials(rules.map((rule) => proposeRule(daemon, rule))) }, 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/instructions',
      summary: "The user's rules, retired ones included.",
      responses: gives('Oldest first', z.object({ instructions: z.array(explainedSchema) })),
    },
    (c) => c.json({ instructions: journaledInstructions(daemon).map(explained) }, 200),
  )

  app.openapi(
    {
      method: 'post',
      path: '/instructions/{id}/edit',
      summary:
        'Puts a rule in force in place of this rule or proposal. Another text, project or check gives another id.',
      request: { params, ...takes(statedRuleSchema) },
      responses: gives('The new rule', explainedSchema),
    },
    async (c) => {
      const { id } = findRule(daemon, c.req.valid('param').id)
      return c.json(await withTrial(addRule(daemon, ruleFrom(c.req.valid('json')), id)), 200)
    },
  )

  app.openapi(
    {
      method: 'post',
      path: '/instructions/{id}/retire',
      summary: 'Ends a rule, or declines a suggestion for good.',
      request: { params, query: rootQuery },
      responses: gives('The rule as it now stands', explainedSchema),
    },
    async (c) => {
      const { id } = c.req.valid('param')
      const isStored = journaledRules(daemon).some((rule) => rule.id === id)
      const draft = isStored ? undefined : await findDraft(daemon, id, c.req.valid('query').root).catch(() => undefined)
      if (!draft) return c.json(explained(endRule(daemon, findRule(daemon, id))), 200)
      // Its id is enough to keep it from coming back, and its text may be from a prompt.
      const declined = endRule(daemon, { ...ruleOf(draft), text: '', proposal: 'new' })
      return c.json(explained({ ...declined, text: draft.text }), 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/rules',
      summary: 'Suggested rules, each tried on the history, and faults of those in force. Changes nothing.',
      request: { query: scopeQuery.extend({ limit: z.coerce.number().int().positive().default(DEFAULT_LIMIT) }) },
      responses: gives("Those in a person's words first", consolidationSchema),
    },
    async (c) => {
      const { at = new Date().toISOString(), limit, ...scope } = c.req.valid('query')
      return c.json(await consolidate(daemon, { ...scope, at }, limit), 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/rules/waiting',
      summary: 'How many suggestions there are.',
      request: { query: scopeQuery },
      responses: gives('The count', z.object({ waiting: z.number() })),
    },
    async (c) => {
      const { at = new Date().toISOString(), ...scope } = c.req.valid('query')
      return c.json({ waiting: await countWaiting(daemon, { ...scope, at }) }, 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/rules/{id}',
      summary: 'One suggestion.',
      request: { params, query: rootQuery },
      responses: gives('The suggestion', draftSchema),
    },
    async (c) => c.json(await findDraft(daemon, c.req.valid('param').id, c.req.valid('query').root), 200),
  )

  app.openapi(
    {
      method: 'post',
      path: '/rules/{id}/accept',
      summary: 'Puts a suggestion in force.',
      request: {
        params,
        body: { ...takes(rootQuery.extend({ shell: shellSchema.optional() })).body, required: false },
      },
      responses: gives('The rule', explainedSchema),
    },
    async (c) => {
      const [{ id }, { root, shell }] = [c.req.valid('param'), c.req.valid('json')]
      const accepted = journaledRules(daemon).find(
        (rule) => rule.id === id && isInForce(rule, new Date().toISOString()),
      )
      if (accepted) return c.json(explained(accepted), 200)
      const rule = ruleOf(await findDraft(daemon, id, root))
      if (isUnconfirmed(rule, shell))
        throw new Fault('not_confirmed', `Only the user can accept ${id}. Ask them to.`, 403)
      return c.json(explained(addRule(daemon, rule)), 200)
    },
  )
}
