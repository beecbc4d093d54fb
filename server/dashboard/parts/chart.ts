import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js'
import type { Figures, Stats } from '../../stats/schema.js'
import { number } from '../../stats/text.js'
import { box, type Child, h, span } from '../dom.js'
import { periodName, sentenceCase } from '../format.js'
import { colour, themeEvents } from '../theme.js'
import { disclosure, nothing, table } from './widgets.js'

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
)

export interface Plot {
  title: string
  /** Bars are stacked counts; lines are measurements. */
  type: 'bar' | 'line'
  series: { name: string; colour: string; value(figures: Figures): number | undefined }[]
  /** Shown in place of a chart without data. */
  empty: string
}

function draw(canvas: HTMLCanvasElement, { type, series }: Plot, labels: string[], { series: periods, unit }: Stats) {
  const datasets = series.map(({ name, value, colour: tone }) => ({
    label: name,
    data: periods.map((period) => value(period) ?? null),
    backgroundColor: colour(tone),
    borderColor: colour(tone),
    borderWidth: type === 'line' ? 2 : 0,
    pointRadius: 2,
    maxBarThickness: 28,
    categoryPercentage: 0.9,
  }))
  const ticks = { color: colour('muted'), font: { family: getComputedStyle(document.body).fontFamily, size: 11 } }
  const stacked = type === 'bar'
  return new Chart(canvas, {
    type,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: 'en',
      interaction: { mode: 'index', intersect: false },
      plugins: {
        tooltip: {
          boxPadding: 4,
          callbacks: { title: ([item]) => `${unit === 'week' ? 'Week of ' : ''}${item?.label}` },
        },
      },
      scales: {
        x: {
          stacked,
          offset: true,
          grid: { display: false },
          border: { color: colour('line') },
          ticks: { ...ticks, maxRotation: 0, maxTicksLimit: 5 },
        },
        y: {
          stacked,
          beginAtZero: true,
          grid: { color: colour('line'), drawTicks: false },
          border: { display: false },
          ticks: { ...ticks, maxTicksLimit: 5, padding: 6, ...(stacked && { precision: 0 }) },
        },
      },
    },
  })
}

const drawn = new Map<Chart, () => Chart>()

/** Draws once the canvas is in the page, and after the rest of the page has been painted. */
function drawWhenShown(canvas: HTMLCanvasElement, make: () => Chart): void {
  const observer = new ResizeObserver(() => {
    if (!canvas.isConnected) return
    observer.disconnect()
    setTimeout(() => canvas.isConnected && drawn.set(make(), make))
  })
  observer.observe(canvas)
}

export function dropCharts(): void {
  for (const chart of drawn.keys()) chart.destroy()
  drawn.clear()
}

themeEvents.addEventListener('change', () => {
  const makers = [...drawn.values()]
  dropCharts()
  for (const make of makers) drawn.set(make(), make)
})

function plotted(plot: Plot, stats: Stats): Child {
  const { title, series } = plot
  const labels = stats.series.map(({ start }) => periodName[stats.unit](start))
  const canvas = h('canvas', { role: 'img', ariaLabel: `${title} by ${stats.unit}. The table below has the numbers.` })
  drawWhenShown(canvas, () => draw(canvas, plot, labels, stats))
  const cell = (value: number | undefined) => (value === undefined ? '–' : number(value))
  const rows = () => stats.series.map((period) => [period.start, ...series.map(({ value }) => cell(value(period)))])
  const heads = [sentenceCase(stats.unit), ...series.map(({ name }) => name)]
  return [
    box(
      'legend',
      series.map(({ name, colour, value }) => span(`key ${colour}`, name, ' ', h('b', {}, cell(value(stats.totals))))),
    ),
    box('plot', canvas),
    disclosure('numbers', `By ${stats.unit}, as a table`, () => table(title, heads, rows())),
  ]
}

export function chart(plot: Plot, stats: Stats): HTMLElement {
  const hasData = plot.series.some(({ value }) => value(stats.totals))
  return box('card chart', h('h3', {}, plot.title), hasData ? plotted(plot, stats) : nothing(plot.empty))
}
