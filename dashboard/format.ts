/** Making a format is slow enough to delay the page, so each waits until it is needed. */
function formatter(options: Intl.DateTimeFormatOptions): (moment: string) => string {
  let format: Intl.DateTimeFormat | undefined
  return (moment) => {
    format ??= new Intl.DateTimeFormat('en', options)
    return Number.isNaN(Date.parse(moment)) ? moment : format.format(new Date(moment))
  }
}

export const day = formatter({ dateStyle: 'medium' })
export const fullDay = formatter({ dateStyle: 'full' })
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

/** The browser's, in which the page gives every time. */
export const timeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone

/** Characters that would hide or reorder what stands around them. Tabs, line ends and emoji joiners do neither. */
const UNSEEN = /(?![\t\n\u200c\u200d]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu

/** Escape is shown as `␛`, and a right-to-left override as `‹U+202E›`. */
export const visible = (text: string): string =>
  text.replace(UNSEEN, (character) => {
    const point = character.codePointAt(0) ?? 0
    return point < 0x20
      ? String.fromCodePoint(0x2400 + point)
      : `‹U+${point.toString(16).toUpperCase().padStart(4, '0')}›`
  })

export const sentenceCase = (word: string): string =>
  word.charAt(0).toUpperCase() + word.slice(1).toLowerCase().replace(/[_-]/g, ' ')
