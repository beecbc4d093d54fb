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
import { periodName } from '../format.js'
import { colour } from '../state/theme.js'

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

export function draw(canvas: HTMLCanvasElement, { type, series }: Plot, { series: periods, unit }: Stats): Chart {
  const labels = periods.map(({ start }) => periodName[unit](start))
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
