// What the page says of the user's files: the report of `pacboard verify`, or what has been loaded.

import { make } from './dom.js';

/**
 * @typedef {object} Chip
 * @property {string | null} socket
 * @property {string} name
 * @property {string} verdict
 * @property {string | null} crc32
 * @property {string | null} sha1
 * @property {string | null} sha256
 * @property {string | null} sum
 * @property {number | null} size
 * @property {Record<'crc32' | 'sha1' | 'sha256', string | null> | null} expected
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
 *
 * @typedef {object} Loaded
 * @property {string} title
 * @property {boolean} isHomebrew
 * @property {string[]} symbols the files that they came from
 * @property {string[]} notes
 */

/** @param {Chip} chip */
function row({ socket, name, verdict, crc32 }) {
  const className = { good: 'good', unknown: '' }[verdict] ?? 'faulty';
  return make('tr', {},
    make('td', {}, socket ?? '-'),
    make('td', {}, name),
    make('td', { className }, verdict),
    make('td', {}, crc32 ?? '-'));
}

/** @param {Chip} chip */
function details({ name, file, size, sum, crc32, sha1, sha256, expected }) {
  const facts = {
    File: file,
    Bytes: size,
    Sum: sum,
    CRC32: crc32,
    'SHA-1': sha1,
    'SHA-256': sha256,
    'Expected CRC32': expected?.crc32,
    'Expected SHA-1': expected?.sha1,
    'Expected SHA-256': expected?.sha256,
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  return [make('h4', {}, name), make('dl', {}, ...known.flatMap(([term, value]) => [make('dt', {}, term), make('dd', {}, String(value))]))];
}

/** @param {string[]} lines */
const list = (lines) => make('ul', { hidden: lines.length === 0 }, ...lines.map((it) => make('li', {}, it)));

/** @param {Chip[]} chips */
const checksums = (chips) => make('details', {}, make('summary', {}, 'Files and checksums'), ...chips.flatMap(details));

/** @param {Report} report */
export function describeSet({ path, set, title, passed, chips, findings, conclusion }) {
  const headings = ['Socket', 'Chip', 'Verdict', 'CRC32'];
  const className = passed ? 'good' : 'faulty';
  return make('section', {},
    make('h3', {}, `${path}: ${set ?? 'no known set'}${title && ` (${title})`}`),
    make('p', { className: set ? className : '' }, conclusion),
    list(findings),
    make('table', {},
      make('thead', {}, make('tr', {}, ...headings.map((it) => make('th', { scope: 'col' }, it)))),
      make('tbody', {}, ...chips.map(row))),
    checksums(chips));
}

/**
 * Someone's own build is not expected to be a known set.
 * @param {Loaded} loaded
 * @param {Report[]} reports
 */
export function describeProgram({ title, isHomebrew, symbols, notes }, reports) {
  if (!isHomebrew || reports.some((report) => report.set)) return reports.map(describeSet);
  const names = symbols.length > 0 ? `Its symbols are from ${symbols.join(', ')}.` : 'It has no symbols. To have them, give their file with it.';
  const chips = reports.flatMap((report) => report.chips);
  // Loose chips may be a dump after all, and then what is wrong with them matters.
  const findings = chips.length > 1 ? reports.flatMap((report) => report.findings) : [];
  return [make('section', {},
    make('h3', {}, `${title} is running`),
    make('p', {}, names),
    list([...notes, ...findings]),
    chips.length > 0 ? checksums(chips) : '')];
}
