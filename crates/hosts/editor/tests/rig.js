// Microsoft's test client, with every message checked against the protocol's schema.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { PassThrough } from 'node:stream';

import { DebugClient } from '@vscode/debugadapter-testsupport';
import ajvDraft04 from 'ajv-draft-04';

/** @typedef {Record<string, any>} Json */

export const PACBOARD = String(process.env.PACBOARD);
export const DOCS = String(process.env.DOCS);
const PATIENCE_MS = 60_000;

const ajv = new ajvDraft04.default({ strict: false, validateFormats: false });
ajv.addSchema(JSON.parse(fs.readFileSync('debugProtocol.json', 'utf8')), 'dap');

/**
 * What is wrong with a message, by the schema for its own command or event.
 * @param {Json} message
 * @returns {string | undefined}
 */
export function schemaFault(message) {
  const word = String(message.event ?? message.command).replace(/^./, (first) => first.toUpperCase());
  const name = message.success === false ? 'ErrorResponse' : word + (message.event ? 'Event' : 'Response');
  const isValid = ajv.validate(`dap#/definitions/${name}`, message);
  return isValid ? undefined : `${JSON.stringify(message)}: ${ajv.errorsText()}`;
}

/**
 * A copy of a starter, in a folder with a space in its name.
 * @param {string} name
 * @returns {string}
 */
export function copyStarter(name) {
  const folder = path.join(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pacboard-'))), 'my game');
  process.on('exit', () => fs.rmSync(path.dirname(folder), { recursive: true, force: true }));
  fs.cpSync(path.join(DOCS, 'starters', name), folder, { recursive: true });
  return folder;
}

export class Editor extends DebugClient {
  /** @type {Json[]} Every message so far. */
  messages = [];

  /** @param {string} folder */
  constructor(folder) {
    super(PACBOARD, 'dap', 'pacboard');
    this.folder = folder;
    this.defaultTimeout = PATIENCE_MS;
    const home = path.dirname(folder);
    const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
    this.process = spawn(PACBOARD, ['dap'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
    this.exit = once(this.process, 'close');
    const copy = new PassThrough();
    let unread = Buffer.alloc(0);
    this.process.stdout.on('data', (/** @type {Buffer} */ bytes) => {
      unread = Buffer.concat([unread, bytes]);
      for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString('latin1', 0, 40))); ) {
        const end = header[0].length + Number(header[1]);
        if (unread.length < end) break;
        this.messages.push(JSON.parse(unread.toString('utf8', header[0].length, end)));
        unread = unread.subarray(end);
      }
      copy.write(bytes);
    });
    this.unread = () => unread.toString();
    this.connect(copy, this.process.stdin);
  }

  /**
   * Launches the starter as F5 does, and leaves it waiting for `configurationDone`.
   * @param {string[]} args More options.
   * @param {Json} changes
   */
  async open(args = ['--headless'], changes = {}) {
    execFileSync('make', ['-s'], { cwd: this.folder });
    const [launch] = JSON.parse(fs.readFileSync(this.file('.vscode/launch.json'), 'utf8')).configurations;
    await this.ask('initialize', { adapterID: 'pacboard', supportsInvalidatedEvent: true });
    const request = { ...launch, cwd: this.folder, args: [...launch.args, ...args], ...changes };
    await Promise.all([this.waitForEvent('initialized'), this.ask('launch', request)]);
  }

  /**
   * @param {string} command
   * @param {Json} [args]
   * @returns {Promise<Json>}
   */
  async ask(command, args) {
    return (await this.send(command, args)).body;
  }

  /**
   * Sends a request that runs the program, and gives the stop and the innermost frame.
   * @param {string} command
   * @param {Json} args
   * @returns {Promise<Json>}
   */
  async go(command, args = {}) {
    const [stop] = await Promise.all([this.waitForEvent('stopped'), this.ask(command, { threadId: 1, ...args })]);
    return { ...stop.body, ...(await this.stack())[0] };
  }

  /** @returns {Promise<Json[]>} */
  async stack() {
    return (await this.ask('stackTrace', { threadId: 1 })).stackFrames;
  }

  /**
   * @param {string} expression
   * @param {string} context
   * @returns {Promise<string>}
   */
  async value(expression, context = 'watch') {
    return (await this.ask('evaluate', { expression, context, frameId: 1 })).result;
  }

  /**
   * @param {string} expression
   * @returns {Promise<number>}
   */
  async number(expression) {
    return Number((await this.value(`0 + (${expression})`)).split(' ').at(-1));
  }

  /**
   * @param {string} name
   * @param {number} frameId
   * @returns {Promise<number>}
   */
  async scope(name, frameId = 1) {
    const { scopes } = await this.ask('scopes', { frameId });
    return scopes.find((/** @type {Json} */ scope) => scope.name.startsWith(name)).variablesReference;
  }

  /**
   * @param {number} variablesReference
   * @returns {Promise<Json>} Each variable by its name.
   */
  async variables(variablesReference) {
    const { variables } = await this.ask('variables', { variablesReference });
    return Object.fromEntries(variables.map((/** @type {Json} */ variable) => [variable.name, variable]));
  }

  /**
   * @param {string} name
   * @param {Json[]} breakpoints
   * @returns {Promise<Json[]>}
   */
  async breakAt(name, ...breakpoints) {
    return (await this.ask('setBreakpoints', { source: { path: this.file(name) }, breakpoints })).breakpoints;
  }

  /** @param {string} name */
  file(name) {
    return path.join(this.folder, name);
  }

  /**
   * The number of the first line that has `text`.
   * @param {string} name
   * @param {string} text
   */
  line(name, text) {
    return fs.readFileSync(this.file(name), 'utf8').split('\n').findIndex((line) => line.includes(text)) + 1;
  }

  /** @returns {Json[]} What has gone to the debug console. */
  output() {
    return this.messages.filter((message) => message.event === 'output').map((message) => message.body);
  }

  /** Closes the adapter's input, as an editor that ends does. */
  async close() {
    this.process.stdin.end();
    assert.deepEqual(await this.exit, [0, null]);
    assert.equal(this.unread(), '');
    assert.deepEqual(this.messages.map(schemaFault).filter(Boolean), []);
  }
}
