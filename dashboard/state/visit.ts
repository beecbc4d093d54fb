// What the reader did at one entry of the browser's history, so that Back and a reload bring it back.
import { useLayoutEffect, useRef } from 'preact/hooks'
import { createStore } from './store.js'

interface Visit {
  key: string
  /** False for an entry that the reader has come back to. */
  isNew: boolean
  scroll: number
  open: Record<string, boolean>
  /** The link by which the reader left. */
  link?: string
}

function currentVisit(): Visit {
  const key: string = history.state?.key ?? `visit-${crypto.randomUUID()}`
  history.replaceState({ ...history.state, key }, '')
  const saved = sessionStorage.getItem(key)
  return saved ? { ...JSON.parse(saved), isNew: false } : { key, isNew: true, scroll: 0, open: {} }
}

export const visit = createStore(currentVisit())

/** The page is not yet as long as it was, so its scroll position says nothing. */
let restoring = !visit.get().isNew
let loads = 0

function remember(changes: Partial<Visit>): void {
  const current = Object.assign(visit.get(), changes)
  sessionStorage.setItem(current.key, JSON.stringify(current))
}

export const isOpen = (id: string): boolean | undefined => visit.get().open[id]

export const setOpen = (id: string, open: boolean): void => remember({ open: { ...visit.get().open, [id]: open } })

/** Once all that the view asked for is drawn, returns to where the reader was. */
export function settle(): void {
  queueMicrotask(() => {
    document.querySelector('main')?.setAttribute('aria-busy', String(loads > 0))
    if (loads || !restoring) return
    restoring = false
    const { scroll, link } = visit.get()
    scrollTo(0, scroll)
    if (link) document.querySelector<HTMLElement>(`main a[href="${CSS.escape(link)}"]`)?.focus({ preventScroll: true })
  })
}

/** Holds `settle` back while a part of the view is loading. */
export function useLoading(loading: boolean): void {
  useLayoutEffect(() => {
    if (!loading) return undefined
    loads++
    settle()
    return () => {
      loads--
      settle()
    }
  }, [loading])
}

/** A ref for what a link points to. On a first visit it is scrolled to and focused. */
export function useLanding<Target extends HTMLElement>(isTarget: boolean) {
  const ref = useRef<Target>(null)
  const { key, isNew } = visit.get()
  useLayoutEffect(() => {
    if (!isTarget || !isNew) return
    queueMicrotask(() => {
      ref.current?.scrollIntoView({ block: 'center' })
      ref.current?.focus({ preventScroll: true })
    })
  }, [isTarget, key])
  return ref
}

history.scrollRestoration = 'manual'
addEventListener('scroll', () => restoring || remember({ scroll: scrollY }))
addEventListener('click', ({ target }) => {
  const link = target instanceof Element && target.closest('main a')?.getAttribute('href')
  remember({ scroll: scrollY, link: link || undefined })
})
// A slow page must not jump under a reader who has begun to use it.
for (const event of ['wheel', 'touchmove', 'pointerdown'])
  addEventListener(event, () => {
    restoring = false
  })
addEventListener('popstate', () => {
  // A dialog's entry has the key of the page behind it.
  if (history.state?.key === visit.get().key) return
  const next = currentVisit()
  restoring = !next.isNew
  visit.set(next)
})
