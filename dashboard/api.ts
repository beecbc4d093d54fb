import { createStore } from './state/store.js'

const PASS = 'advisor-pass'

export type Query = Record<string, string | number | undefined>

export const connection = createStore<'open' | 'down' | 'signed-out' | 'link-spent'>('open')

/** What was asked for was forgotten, or never stored. */
export class NotFound extends Error {}

let requests = 0
export const isWaiting = (): boolean => requests > 0

export const hasPass = (): boolean => localStorage.getItem(PASS) !== null

export const queryString = (query: Query): string =>
  String(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []))))

// Not a cookie, which the browser would send to every other server on this host too.
async function send<Answer>(path: string, init: RequestInit): Promise<Answer> {
  requests++
  const response = await fetch(path, { ...init, headers: { authorization: `Bearer ${localStorage.getItem(PASS)}` } })
    .catch(() => {
      connection.set('down')
      throw new Error('The daemon does not answer.')
    })
    .finally(() => requests--)
  if (response.status === 401) connection.set('signed-out')
  const answer = await response.json()
  if (!response.ok) throw new (response.status === 404 ? NotFound : Error)(answer.error.message)
  return answer
}

export const get = <Answer>(path: string, query: Query = {}): Promise<Answer> =>
  send(`${path}?${queryString(query)}`, {})

export const post = <Answer>(path: string, body: object = {}): Promise<Answer> =>
  send(path, { method: 'POST', body: JSON.stringify(body) })

/** Trades a one-time code for a pass. False if the code was used or has expired. */
export async function signIn(code: string): Promise<boolean> {
  const response = await fetch('/dashboard/sign-in', { method: 'POST', headers: { authorization: `Bearer ${code}` } })
  if (response.ok) localStorage.setItem(PASS, (await response.json()).pass)
  return response.ok
}
