import { cpus, loadavg } from 'node:os'

export const round = (value) => Number(value.toPrecision(3))

export function summarise(times) {
  const sorted = [...times].sort((a, b) => a - b)
  const at = (share) => round(sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))])
  return { n: times.length, mean: round(times.reduce((a, b) => a + b) / times.length), p50: at(0.5), p99: at(0.99) }
}

export async function timed(work) {
  const began = performance.now()
  await work()
  return performance.now() - began
}

/** Milliseconds for each item, one after another. */
export async function timeEach(items, work) {
  const times = []
  for (const item of items) times.push(await timed(() => work(item)))
  return summarise(times)
}

export const machine = () =>
  `${cpus().length} × ${cpus()[0].model}, Node ${process.version}, ${process.platform}, load ${loadavg()[0].toFixed(1)}`

/** Rows for `console.table`: this build's figures, with a release's and the ratio where one was measured. */
export const besideRelease = (figures, release = undefined) =>
  Object.fromEntries(
    Object.entries(figures).map(([name, now]) => [
      name,
      release ? { now, release: release[name], ratio: round(now / release[name]) } : { now },
    ]),
  )
