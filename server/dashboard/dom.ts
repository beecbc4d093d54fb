export type Child = Node | string | false | undefined | Child[]

type Tags = HTMLElementTagNameMap

/** Characters that would hide or reorder what stands around them. Tabs, line ends and emoji joiners do neither. */
const UNSEEN = /(?![\t\n\u200c\u200d]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu

export const visible = (text: string): string =>
  text.replace(UNSEEN, (character) => {
    const point = character.codePointAt(0) ?? 0
    return point < 0x20
      ? String.fromCodePoint(0x2400 + point)
      : `‹U+${point.toString(16).toUpperCase().padStart(4, '0')}›`
  })

const nodesOf = (child: Child): (Node | string)[] =>
  Array.isArray(child) ? child.flatMap(nodesOf) : !child ? [] : [typeof child === 'string' ? visible(child) : child]

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...nodesOf(children))
}

/** An element. Strings become text nodes, which is the only way that stored text gets into the page. */
export function h<Tag extends keyof Tags>(tag: Tag, properties: Partial<Tags[Tag]>, ...children: Child[]): Tags[Tag] {
  const element = Object.assign(document.createElement(tag), properties)
  element.append(...nodesOf(children))
  return element
}

export const box = (className: string, ...children: Child[]): HTMLElement => h('div', { className }, children)

export const span = (className: string, ...children: Child[]): HTMLElement => h('span', { className }, children)

/** A sentence whose backticked parts are set as code. */
export const prose = (text: string): Child[] =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h('code', {}, part) : part))
