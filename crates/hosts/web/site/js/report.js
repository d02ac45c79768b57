// The report of `pacboard verify`, as tables.

import { byId, make } from './dom.js';

/**
 * @typedef {object} Chip
 * @property {string | null} socket
 * @property {string} name
 * @property {string} verdict
 * @property {string | null} crc32
 * @property {string | null} sha1
 * @property {string | null} file
 *
 * @typedef {object} Report
 * @property {string} path
 * @property {string | null} set
 * @property {string} title
 * @property {boolean} passed
 * @property {Chip[]} chips
 * @property {string[]} findings
 * @property {string} conclusion
 */

/** @param {Chip} chip */
function row({ socket, name, verdict, crc32, sha1, file }) {
  const className = { good: 'good', unknown: '' }[verdict] ?? 'faulty';
  return make('tr', {},
    make('td', {}, socket ?? '-'),
    make('td', {}, name),
    make('td', { className }, verdict),
    make('td', { title: sha1 ? `SHA-1 ${sha1}` : '' }, crc32 ?? '-'),
    make('td', {}, file ?? '-'));
}

/** @param {Report} report */
function section({ path, set, title, passed, chips, findings, conclusion }) {
  const headings = ['Socket', 'Chip', 'Verdict', 'CRC32', 'File'];
  const className = passed ? 'good' : 'faulty';
  return make('section', {},
    make('h3', {}, `${path}: ${set ?? 'no known set'}${title && ` (${title})`}`),
    make('p', { className: set ? className : '' }, conclusion),
    make('ul', { hidden: findings.length === 0 }, ...findings.map((it) => make('li', {}, it))),
    make('table', {},
      make('thead', {}, make('tr', {}, ...headings.map((it) => make('th', { scope: 'col' }, it)))),
      make('tbody', {}, ...chips.map(row))));
}

/** @param {Report[]} reports */
export function showReports(reports) {
  byId('reports').replaceChildren(...reports.map(section));
}
