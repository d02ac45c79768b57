// Finding and making elements. Text only ever goes in as text, so no file name can become markup.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T[]}
 */
export function all(selector, kind) {
  return [...document.querySelectorAll(selector)].flatMap((it) => (it instanceof kind ? [it] : []));
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function one(selector, kind) {
  const [element] = all(selector, kind);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => one(`#${id}`, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Calls `listener` with an element's size, in CSS pixels, whenever it has a new one.
 * @param {Element} element
 * @param {(width: number, height: number) => void} listener
 */
export function onResize(element, listener) {
  new ResizeObserver(() => listener(element.clientWidth, element.clientHeight)).observe(element);
}

/**
 * Goes to a view at once. Setting the address would do so later, and undo any scrolling since.
 * @param {string} name
 */
export function showView(name) {
  if (location.hash === `#${name}`) return;
  history.pushState(null, '', `#${name}`);
  dispatchEvent(new HashChangeEvent('hashchange'));
}
