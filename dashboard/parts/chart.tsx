import type { Chart } from 'chart.js'
import { useEffect, useRef } from 'preact/hooks'
import type { Stats } from '../../stats/schema.js'
import { number } from '../../stats/text.js'
import { sentenceCase } from '../format.js'
import { linkTo } from '../state/place.js'
import { theme } from '../state/theme.js'
import { Disclosure } from './disclosure.js'
import { draw, type Plot } from './draw.js'
import type { FigurePlot } from './plots.js'
import { Nothing, Table } from './widgets.js'

interface Props {
  plot: Plot
  stats: Stats
}

const cell = (value: number | undefined) => (value === undefined ? '–' : number(value))

/** A chart, and its numbers as a table. */
export function Plotted({ plot, stats }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null)
  const rows = stats.series.map((period) => [period.start, ...plot.series.map(({ value }) => cell(value(period)))])

  // Drawing is most of the page's work, so a chart waits until it is nearly in view.
  useEffect(() => {
    const element = canvas.current
    if (!element) return undefined
    let chart: Chart | undefined
    const drawIfNear = (entries: IntersectionObserverEntry[]) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) chart ??= draw(element, plot, stats)
    }
    const observer = new IntersectionObserver(drawIfNear, { rootMargin: '300px' })
    observer.observe(element)
    return () => {
      observer.disconnect()
      chart?.destroy()
    }
  }, [rows.join(), theme.use()])

  return (
    <>
      <div class="plot">
        <canvas
          ref={canvas}
          role="img"
          aria-label={`${plot.title} by ${stats.unit}. The table below has the numbers.`}
        />
      </div>
      <Disclosure id={`table ${plot.title}`} class="numbers" summary={`By ${stats.unit}, as a table`}>
        <Table
          label={plot.title}
          heads={[sentenceCase(stats.unit), ...plot.series.map(({ name }) => name)]}
          rows={rows}
        />
      </Disclosure>
    </>
  )
}

export const ChartCard = ({ plot, stats }: Props & { plot: FigurePlot }) => (
  <div class="card chart">
    <h3>
      <a href={linkTo('calls', { figure: plot.figure })}>{plot.title}</a>
    </h3>
    {plot.series.some(({ value }) => value(stats.totals)) ? (
      <>
        <div class="legend">
          {plot.series.map(({ name, colour, value }) => (
            <span class={`key ${colour}`}>
              {name} <b>{cell(value(stats.totals))}</b>
            </span>
          ))}
        </div>
        <Plotted plot={plot} stats={stats} />
      </>
    ) : (
      <Nothing text={plot.empty} />
    )}
  </div>
)
