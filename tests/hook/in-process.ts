import { decide } from '../../hook/decide.js'
import { deliveryOf } from '../../hook/delivery.js'
import { gather, NO_HISTORY } from '../../hook/facts.js'
import { readHook } from '../../hook/payload.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { reduce } from '../../session/reduce.js'
import { NEW_SESSION } from '../../session/state.js'

/** Decides payloads in this process, in a scratch project and given a history. */
export const answersIn =
  (shop) =>
  async (fields, { place = 'client', views = {}, ...history } = {}) => {
    const hook = await readHook(Buffer.from(JSON.stringify({ session_id: 's1', cwd: shop.root, ...fields })), shop.env)
    const surroundings = surroundingsOf(shop.paths, shop.root, shop.env, place)
    const facts = await gather(hook, surroundings, { ...NO_HISTORY, ...history })
    const outcome = await decide({ ...facts, calls: facts.calls.map((call) => ({ ...call, ...views })) })
    const delivery = deliveryOf(hook.event, surroundings.loaded.settings)
    return outcome === 'needs-client'
      ? outcome
      : { ...outcome, delivery, reply: outcome.stdout ? JSON.parse(outcome.stdout) : undefined }
  }

/** The session once an answer has been delivered. */
export const delivered = ({ commit }, session = NEW_SESSION) => reduce(session, { type: 'said', said: commit.said })
