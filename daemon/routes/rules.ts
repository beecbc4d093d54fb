import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { stopsCalls } from '../../rules/checks/check.js'
import { explained } from '../../rules/describe.js'
import type { Tried } from '../../rules/proposals/trial.js'
import { endings, idsAskedIn } from '../../rules/requests/question.js'
import { ruleFrom, tidied } from '../../rules/rule.js'
import { consolidationSchema, draftSchema, type Explained, explainedSchema, trialSchema } from '../../rules/schemas.js'
import { checksOf } from '../../rules/wording/read.js'
import type { OpenCall } from '../../session/state.js'
import { nameSchema, timestampSchema } from '../../toolcall/call.js'
import { Fault } from '../../toolcall/fault.js'
import { type Instruction, isInForce, statedRuleSchema } from '../../toolcall/instruction.js'
import { commandOf } from '../../toolcall/parameters.js'
import { consolidate, countWaiting, suggestAtOnce } from '../data/consolidate.js'
import { addRule, endRule, findRule, journaledRules, proposeRule, restoreRule } from '../data/rules/journal.js'
import { listRules } from '../data/rules/list.js'
import { findDraft, ruleOf } from '../data/rules/proposals.js'
import { tryRules } from '../data/rules/trial.js'
import type { Daemon } from '../state/daemon.js'
import { type App, gives, takes } from './routing.js'

const DEFAULT_LIMIT = 20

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
  const inForce = () => journaledRules(daemon).filter((rule) => isInForce(rule, new Date().toISOString()))

  /**
   * An agent can run the CLI from a script, where no gate sees it. A person's `!advisor …` is inside no call, but
   * neither is a job in the background, so that is not enough to end a protection.
   */
  function isUnconfirmed(rule: Instruction, shell?: Shell): boolean {
    const running = openCalls().filter(
      ({ call, decision, origin }) =>
        origin.agent === shell?.agent &&
        (shell.session_id ?? origin.session_id) === origin.session_id &&
        commandOf(call) !== undefined &&
        decision.decision !== 'deny',
    )
    const needsWord = running.length > 0 || (shell !== undefined && endings(rule, inForce()).length > 0)
    return needsWord && !running.some(({ decision }) => idsAskedIn(decision).includes(rule.id))
  }

  async function end(id: string, root?: string, onlyWaiting = false): Promise<Explained> {
    const isStored = () => journaledRules(daemon).some((rule) => rule.id === id && rule.proposal !== 'restored')
    const draft = isStored() ? undefined : await findDraft(daemon, id, root).catch(() => undefined)
    if (onlyWaiting && inForce().some((rule) => rule.id === id))
      throw new Fault('in_force', `${id} has been accepted meanwhile, and stays in force. Retire it to end it.`, 409)
    if (!draft || isStored()) return explained(endRule(daemon, findRule(daemon, id)))
    // Its id is enough to keep it from coming back, and its text may be from a prompt.
    const declined = endRule(daemon, { ...ruleOf(draft), text: '', proposal: 'new' })
    return explained({ ...declined, text: draft.text })
  }

  async function withTrials(rules: Instruction[]): Promise<Explained[]> {
    const tried = await tryRules(daemon, rules)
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
      summary:
        "The user's rules, retired ones included, and those of trusted project files. `root` is the caller's tree.",
      request: { query: rootQuery },
      responses: gives('Oldest first', z.object({ instructions: z.array(explainedSchema) })),
    },
    async (c) => c.json({ instructions: await listRules(daemon, c.req.valid('query').root) }, 200),
  )

  app.openapi(
    {
      method: 'post',
      path: '/instructions/{id}/edit',
      summary:
        'Puts a rule in force in place of this rule or proposal. Another text, project or check gives another id, and the old one goes into `earlier`. A new text keeps the old check only with `keep_check`.',
      request: { params, ...takes(statedRuleSchema.extend({ keep_check: z.boolean().optional() })) },
      responses: gives('The new rule', explainedSchema),
    },
    async (c) => {
      const old = findRule(daemon, c.req.valid('param').id)
      const { keep_check, ...stated } = c.req.valid('json')
      const isSame = Boolean(stated.check && isDeepStrictEqual(tidied(stated.check), old.check))
      if (isSame && checksOf(old).length && stated.text !== old.text && !keep_check)
        throw new Fault(
          'confirm_check',
          'The text has changed and the check has not. Say that it still fits, or change it.',
          409,
        )
      const rule = ruleFrom({ folder: old.folder, examples: isSame ? old.examples : undefined, ...stated })
      return c.json(await withTrial(addRule(daemon, rule, old.id)), 200)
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
    async (c) => c.json(await end(c.req.valid('param').id, c.req.valid('query').root), 200),
  )

  app.openapi(
    {
      method: 'post',
      path: '/rules/{id}/decline',
      summary: 'Declines a suggestion for good. It fails if the rule has come into force meanwhile.',
      request: { params, query: rootQuery },
      responses: gives('The suggestion as it now stands', explainedSchema),
    },
    async (c) => c.json(await end(c.req.valid('param').id, c.req.valid('query').root, true), 200),
  )

  app.openapi(
    {
      method: 'post',
      path: '/instructions/{id}/restore',
      summary: 'Puts a retired rule in force again, or lets a declined suggestion wait again.',
      request: { params },
      responses: gives('The rule as it now stands', explainedSchema),
    },
    (c) => c.json(explained(restoreRule(daemon, findRule(daemon, c.req.valid('param').id))), 200),
  )

  app.openapi(
    {
      method: 'get',
      path: '/rules/{id}/trial',
      summary: 'What a suggestion or a rule would have stopped.',
      request: { params, query: rootQuery },
      responses: gives('The trial', trialSchema),
    },
    async (c) => {
      const [{ id }, { root }] = [c.req.valid('param'), c.req.valid('query')]
      const rule =
        journaledRules(daemon).find((one) => one.id === id && one.text) ??
        (await listRules(daemon, root)).find((one) => one.id === id) ??
        ruleOf(await findDraft(daemon, id, root))
      const [tried] = await tryRules(daemon, [rule], { signal: c.req.raw.signal })
      return c.json((tried as Tried).trial, 200)
    },
  )

  app.openapi(
    {
      method: 'get',
      path: '/rules',
      summary:
        'Suggested rules, each tried on the history, and faults of those in force. Changes nothing. `trials=false` answers at once, with only those from agents and files.',
      request: {
        query: scopeQuery.extend({
          limit: z.coerce.number().int().positive().default(DEFAULT_LIMIT),
          trials: z.enum(['true', 'false']).optional(),
        }),
      },
      responses: gives("Those in a person's words first", consolidationSchema),
    },
    async (c) => {
      const { at = new Date().toISOString(), limit, trials, ...scope } = c.req.valid('query')
      return c.json(await (trials === 'false' ? suggestAtOnce : consolidate)(daemon, { ...scope, at }, limit), 200)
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
      const accepted = inForce().find((rule) => rule.id === id)
      if (accepted) return c.json(explained(accepted), 200)
      const rule = ruleOf(await findDraft(daemon, id, root))
      if (isUnconfirmed(rule, shell))
        throw new Fault(
          'not_confirmed',
          `Only the user can accept ${id}. Ask them to, in a terminal of their own.`,
          403,
        )
      return c.json(explained(addRule(daemon, rule)), 200)
    },
  )
}
