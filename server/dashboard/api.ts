const PASS = 'advisor-pass'

export type Query = Record<string, string | number | undefined>

/** The daemon does not know this browser. */
export class SignedOut extends Error {}

export const queryString = (query: Query): string =>
  String(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []))))

// Not a cookie, which the browser would send to every other server on this host too.
async function send<Answer>(path: string, init: RequestInit, bearer = localStorage.getItem(PASS)): Promise<Answer> {
  const response = await fetch(path, { ...init, headers: { authorization: `Bearer ${bearer}` } }).catch(() => {
    throw new Error('The daemon does not answer. `advisor dashboard` starts it again.')
  })
  if (response.status === 401) throw new SignedOut('This browser is not signed in. Run `advisor dashboard`.')
  const answer = await response.json()
  if (!response.ok) throw new Error(answer.error.message)
  return answer
}

export const get = <Answer>(path: string, query: Query = {}): Promise<Answer> =>
  send(`${path}?${queryString(query)}`, {})

export const post = <Answer>(path: string, body: object): Promise<Answer> =>
  send(path, { method: 'POST', body: JSON.stringify(body) })

/** Trades a one-time code for a pass. If the code is spent, an earlier pass may still do. */
export async function signIn(code: string): Promise<void> {
  const answer = await send<{ pass: string }>('/dashboard/sign-in', { method: 'POST' }, code).catch(() => undefined)
  if (answer) localStorage.setItem(PASS, answer.pass)
}
