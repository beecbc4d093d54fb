import { createStore } from './state/store.js'

const PASS = 'advisor-pass'

export type Query = Record<string, string | number | undefined>

export const connection = createStore<'open' | 'down' | 'signed-out' | 'link-spent'>('open')

/** What was asked for was forgotten, or never stored. */
export class NotFound extends Error {}

/** Why an answer is overdue: the daemon answers other requests, or none at all. */
export const delay = createStore<'busy' | 'hung' | undefined>(undefined)

const PATIENCE_MS = 3000

let requests = 0
export const isWaiting = (): boolean => requests > 0

let overdue = 0
let isProbing = false

/** Asks the daemon for a sign of life, for as long as an answer is overdue. */
async function probe(): Promise<void> {
  if (isProbing) return
  isProbing = true
  while (overdue) {
    const state = await fetch('/health', { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
      () => 'busy' as const,
      () => 'hung' as const,
    )
    if (overdue) delay.set(state)
    await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))
  }
  isProbing = false
}

/** A request is never given up, as the daemon may yet carry it out. The reader is told why it takes long. */
async function watched(request: Promise<Response>): Promise<Response> {
  let isOverdue = false
  const timer = setTimeout(() => {
    isOverdue = true
    overdue++
    probe()
  }, PATIENCE_MS)
  requests++
  try {
    return await request
  } finally {
    clearTimeout(timer)
    requests--
    if (isOverdue && !--overdue) delay.set(undefined)
  }
}

export const hasPass = (): boolean => localStorage.getItem(PASS) !== null

export const queryString = (query: Query): string =>
  String(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []))))

// Not a cookie, which the browser would send to every other server on this host too.
async function send<Answer>(path: string, init: RequestInit): Promise<Answer> {
  const headers = { authorization: `Bearer ${localStorage.getItem(PASS)}` }
  const request = fetch(path, { ...init, headers })
  const response = await (init.signal ? request : watched(request)).catch((error) => {
    if (init.signal?.aborted) throw error
    connection.set('down')
    throw new Error('The daemon does not answer.')
  })
  if (response.status === 401) connection.set('signed-out')
  const answer = await response.json()
  if (!response.ok) throw new (response.status === 404 ? NotFound : Error)(answer.error.message)
  return answer
}

export const get = <Answer>(path: string, query: Query = {}): Promise<Answer> =>
  send(`${path}?${queryString(query)}`, {})

/** For an answer that is expected to take long, and that the page does not wait for. */
export const getInBackground = <Answer>(path: string, query: Query, signal: AbortSignal): Promise<Answer> =>
  send(`${path}?${queryString(query)}`, { signal })

export const post = <Answer>(path: string, body: object = {}): Promise<Answer> =>
  send(path, { method: 'POST', body: JSON.stringify(body) })

/** Trades a one-time code for a pass. False if the code was used or has expired. */
export async function signIn(code: string): Promise<boolean> {
  const response = await watched(
    fetch('/dashboard/sign-in', { method: 'POST', headers: { authorization: `Bearer ${code}` } }),
  )
  if (response.ok) localStorage.setItem(PASS, (await response.json()).pass)
  return response.ok
}
