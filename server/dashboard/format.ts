/** Making a format is slow enough to delay the page, so each waits until it is needed. */
function formatter(options: Intl.DateTimeFormatOptions): (moment: string) => string {
  let format: Intl.DateTimeFormat | undefined
  return (moment) => {
    format ??= new Intl.DateTimeFormat('en', options)
    return Number.isNaN(Date.parse(moment)) ? moment : format.format(new Date(moment))
  }
}

export const day = formatter({ dateStyle: 'medium' })
export const moment = formatter({ dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' })
export const clock = formatter({ timeStyle: 'medium', hourCycle: 'h23' })

const monthAndDay = formatter({ month: 'short', day: 'numeric', timeZone: 'UTC' })

/** The name of a chart's period, from its first date. */
export const periodName = {
  day: monthAndDay,
  week: monthAndDay,
  month: formatter({ month: 'short', year: 'numeric', timeZone: 'UTC' }),
  year: formatter({ year: 'numeric', timeZone: 'UTC' }),
}

/** A project's id is a remote or a path, and its last part is what people call it. */
export const projectName = (id: string): string =>
  id
    .replace(/[\\/]\.git$/, '')
    .split(/[\\/]/)
    .findLast(Boolean) ?? id

export const sentenceCase = (word: string): string =>
  word.charAt(0).toUpperCase() + word.slice(1).toLowerCase().replace(/[_-]/g, ' ')
