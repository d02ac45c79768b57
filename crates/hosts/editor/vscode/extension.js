// Starts `pacboard dap` for VS Code. All the debugging is done there.

const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const vscode = require('vscode');

const PATIENCE_MS = 20_000;

/**
 * VS Code says nothing when an adapter cannot be started, so the command is tried first.
 * @param {vscode.DebugSession} session
 * @returns {Promise<vscode.DebugAdapterExecutable>}
 */
async function createDebugAdapterDescriptor(session) {
  const folder = session.workspaceFolder;
  const command = vscode.workspace.getConfiguration('pacboard', folder).get('path', '') || 'pacboard';
  const options = { cwd: folder?.uri.fsPath };
  try {
    await promisify(execFile)(command, ['help', 'dap'], { ...options, timeout: PATIENCE_MS });
  } catch (cause) {
    const isMissing = /** @type {NodeJS.ErrnoException} */ (cause).code === 'ENOENT';
    const problem = isMissing ? `Cannot find "${command}"` : `"${command}" is not pacboard 0.3 or later`;
    throw new Error(`${problem}. Install pacboard, or give its full path in the setting pacboard.path.`, { cause });
  }
  return new vscode.DebugAdapterExecutable(command, ['dap'], options);
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const factory = { createDebugAdapterDescriptor };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory('pacboard', factory));
}

module.exports = { activate };
