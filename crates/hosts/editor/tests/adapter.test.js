// `pacboard dap` on both starters. The turtle starts at 104, and the fruit falls a pixel a frame from 48.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, test } from 'node:test';

import { Editor, copyStarter, schemaFault } from './rig.js';

/** @typedef {import('./rig.js').Json} Json */

const STARTERS = [
  {
    name: 'asm',
    file: 'turtle.asm',
    // Three lines of play_frame, and the first of the routine that the second calls.
    lines: ['call steer', 'call fade_tone', 'call drop_fruit'],
    inside: 'ld a, (volume)',
    fruitY: '[fruit_y]',
    turtleX: '[turtle_x]',
    test: 'test.bin',
    careless: 'ld ($1000), a',
  },
  {
    name: 'c',
    file: 'turtle.c',
    lines: ['    steer(stick);', '    fade_tone();', '    drop_fruit();'],
    inside: 'if (volume > 0)',
    fruitY: 'fruit.y',
    turtleX: 'turtle_x',
    test: 'build/test.ihx',
    careless: 'REGISTER(0x1000) = 1;',
  },
];

/**
 * A test with an adapter of its own.
 * @param {string} title
 * @param {() => string} folder
 * @param {(editor: Editor) => Promise<void>} body
 */
function debugging(title, folder, body) {
  test(title, { timeout: 120_000 }, async (context) => {
    const editor = new Editor(folder());
    context.after(() => editor.process.kill('SIGKILL'));
    await body(editor);
    await editor.close();
  });
}

for (const { name, file, lines, inside, fruitY, turtleX, ...starter } of STARTERS) {
  const folder = copyStarter(name);
  const shared = () => folder;

  /**
   * Runs to the second of the three lines, and takes the breakpoint away again.
   * @param {Editor} editor
   * @param {string[]} [args]
   */
  const arrive = async (editor, args) => {
    await editor.open(args);
    const line = editor.line(file, lines[1]);
    const [breakpoint] = await editor.breakAt(file, { line, condition: `${fruitY} == 50` });
    assert.deepEqual([breakpoint.verified, breakpoint.line], [true, line]);
    const stop = await editor.go('configurationDone');
    assert.deepEqual(
      [stop.reason, stop.hitBreakpointIds, stop.source.path, stop.line, stop.name],
      ['breakpoint', [breakpoint.id], editor.file(file), line, 'play_frame'],
    );
    assert.equal(await editor.number(fruitY), 50);
    await editor.breakAt(file);
    return stop;
  };

  describe(`the ${name} starter`, () => {
    debugging('steps by lines, forwards and backwards', shared, async (editor) => {
      await arrive(editor);
      const [first, second, third] = lines.map((text) => editor.line(file, text));
      const began = await editor.number('tstates');
      assert.equal((await editor.go('next')).line, third);
      assert.equal((await editor.go('stepBack')).line, second);
      assert.equal(await editor.number('tstates'), began);
      assert.equal((await editor.go('stepBack')).line, first);
      await editor.go('next');

      const stop = await editor.go('stepIn');
      assert.deepEqual([stop.reason, stop.line], ['step', editor.line(file, inside)]);
      const stack = await editor.stack();
      assert.deepEqual(stack.slice(0, 2).map((frame) => frame.name), ['fade_tone', 'play_frame']);
      assert.equal(stack[1].line, second);
      assert.match(stack[2].source.name, /^main\./);
      assert.equal((await editor.go('stepBack')).line, second);
      await editor.go('stepIn');
      assert.equal((await editor.go('stepOut')).line, third);
      assert.deepEqual((await editor.ask('threads')).threads, [{ id: 1, name: 'Z80' }]);
    });

    debugging('steps by instructions, and disassembles', shared, async (editor) => {
      const { instructionPointerReference: call } = await arrive(editor);
      const granularity = 'instruction';
      const list = async (/** @type {Json} */ args) => (await editor.ask('disassemble', args)).instructions;
      const [before, here, after] = await list({ memoryReference: call, instructionOffset: -1, instructionCount: 3 });
      assert.match(here.instruction, /^call _?fade_tone/);
      assert.deepEqual([here.address, Number(after.address), here.line], [call, Number(call) + 3, editor.line(file, lines[1])]);
      assert.match(before.instruction, /^call _?steer/);

      assert.equal((await editor.go('stepIn', { granularity })).name, 'fade_tone');
      assert.equal((await editor.go('stepBack', { granularity })).instructionPointerReference, call);
      assert.equal((await editor.go('next', { granularity })).instructionPointerReference, after.address);

      const rows = await list({ memoryReference: '0x0000', instructionOffset: -200, instructionCount: 400 });
      assert.deepEqual([rows.length, rows[199].presentationHint, rows[200].instructionBytes], [400, 'invalid', 'F3']);
    });

    debugging('stops by name, instruction and count, and logs', shared, async (editor) => {
      const { instructionPointerReference } = await arrive(editor);
      await editor.breakAt(file, { line: editor.line(file, lines[0]), logMessage: `at {${fruitY}} now` });
      const wishes = [{ name: 'drop_fruit', hitCondition: '3' }, { name: 'nobody' }, { name: 'main', hitCondition: 'x' }];
      const { breakpoints } = await editor.ask('setFunctionBreakpoints', { breakpoints: wishes });
      assert.deepEqual(breakpoints.map((/** @type {Json} */ it) => it.verified), [true, false, false]);
      assert.match(breakpoints[1].message, /nobody/);
      assert.equal((await editor.go('continue')).reason, 'function breakpoint');
      assert.equal(await editor.number(fruitY), 52);
      assert.deepEqual(editor.output().map((body) => body.output), ['at 51 now\n', 'at 52 now\n']);

      await editor.ask('setFunctionBreakpoints', { breakpoints: [] });
      await editor.ask('setInstructionBreakpoints', { breakpoints: [{ instructionReference: instructionPointerReference }] });
      assert.equal((await editor.go('continue')).reason, 'instruction breakpoint');
      assert.equal(await editor.number(fruitY), 53);
      assert.equal((await editor.go('reverseContinue')).instructionPointerReference, instructionPointerReference);
      assert.equal(await editor.number(fruitY), 52);
    });

    debugging('stops when data changes, and pauses', shared, async (editor) => {
      await arrive(editor);
      const variablesReference = await editor.scope('Globals');
      const { dataId } = await editor.ask('dataBreakpointInfo', { variablesReference, name: 'score' });
      await editor.ask('setDataBreakpoints', { breakpoints: [{ dataId, accessType: 'write' }] });
      assert.equal((await editor.go('continue')).reason, 'data breakpoint');
      assert.equal(await editor.number(fruitY), 224);
      assert.equal((await editor.ask('dataBreakpointInfo', { name: 'hl' })).dataId, null);

      await editor.ask('setDataBreakpoints', { breakpoints: [] });
      await editor.ask('continue', { threadId: 1 });
      assert.equal((await editor.go('pause')).reason, 'pause');
    });

    debugging('reads and changes registers, flags, variables and memory', shared, async (editor) => {
      await arrive(editor);
      /** @type {(scope: string, name: string, value: string) => Promise<string>} */
      const set = async (scope, name, value) =>
        (await editor.ask('setVariable', { variablesReference: await editor.scope(scope), name, value })).value;
      assert.equal(await set('Registers', 'hl', '0x1234'), '$1234');
      assert.equal((await editor.variables(await editor.scope('Registers'))).h.value, '$12');
      await set('Registers', 'af', '0');
      assert.equal(await set('Flags', 'zf', '1'), '1');
      assert.equal(await editor.number('f'), 0x40);

      const { turtle_x: turtle } = await editor.variables(await editor.scope('Globals'));
      assert.equal(turtle.value, '104');
      assert.match(await editor.value('turtle_x', 'hover'), /104$/);
      assert.equal(await set('Globals', 'turtle_x', `${turtleX} + 1`), '105');
      await assert.rejects(set('Globals', 'turtle_x', '300'), /fit/);
      const { memoryReference } = turtle;
      assert.equal((await editor.ask('readMemory', { memoryReference, count: 1 })).data, btoa('\x69'));
      await editor.ask('writeMemory', { memoryReference, data: btoa('\x07') });
      assert.equal(await editor.number(turtleX), 7);
      assert.equal((await editor.ask('setExpression', { expression: turtleX, value: '9' })).value, '9');
      const end = await editor.ask('readMemory', { memoryReference: '0xFFFE', count: 10 });
      assert.deepEqual([atob(end.data).length, end.unreadableBytes], [2, 8]);
      assert.ok(editor.messages.some((message) => message.event === 'invalidated'));
    });

    debugging('takes commands in the console', shared, async (editor) => {
      await arrive(editor);
      assert.match(await editor.value('who turtle_x', 'repl'), /last written by/);
      assert.equal(await editor.value(turtleX, 'repl'), '104');
      await assert.rejects(editor.value('profil3', 'repl'), /Did you mean `profile`/);
      await assert.rejects(editor.value('step', 'hover'));
      assert.equal((await editor.go('evaluate', { expression: 'until drop_fruit', context: 'repl' })).name, 'drop_fruit');
      assert.ok(editor.messages.some((message) => message.event === 'continued'));
      assert.deepEqual((await editor.ask('completions', { text: 'reverse', column: 8 })).targets, [{ label: 'reverse-continue' }]);
      await Promise.all([editor.waitForEvent('terminated'), editor.value('quit', 'repl')]);
      await editor.ask('disconnect');
    });

    debugging("shows the program's output with its line", shared, async (editor) => {
      await editor.open(undefined, { program: starter.test, stopOnEntry: true });
      const entry = await editor.go('configurationDone');
      assert.deepEqual([entry.reason, entry.instructionPointerReference], ['entry', '0x0000']);
      assert.match((await editor.go('continue')).text, /The program passed/);
      const printed = editor.output().find((body) => body.output.includes('it swims a pixel a frame: ok'));
      assert.match(printed?.source.name, /^test\./);
      assert.match(fs.readFileSync(printed?.source.path, 'utf8').split('\n')[printed?.line - 1], /CONSOLE/);
    });

    for (const [where, args] of Object.entries({ 'with no window': ['--headless'], 'in a window': ['--mute'] })) {
      debugging(`restarts when it is rebuilt, and shows lints, ${where}`, () => copyStarter(name), async (editor) => {
        await arrive(editor, args);
        const line = editor.line(file, lines[1]);
        await editor.breakAt(file, { line: line + 1 });
        const source = fs.readFileSync(editor.file(file), 'utf8').split('\n');
        fs.writeFileSync(editor.file(file), source.toSpliced(line - 1, 0, `    ${starter.careless}`).join('\n'));
        // The adapter sleeps meanwhile, so that it sees one new build however slow the machine is.
        const stopped = editor.waitForEvent('stopped');
        editor.process.kill('SIGSTOP');
        execFileSync('make', ['-s', '-B'], { cwd: editor.folder });
        editor.process.kill('SIGCONT');
        await stopped;
        assert.deepEqual([(await editor.stack())[0].line, await editor.number(fruitY)], [line + 1, 48]);
        const lint = editor.output().find((body) => body.output.startsWith('lint rom-write'));
        assert.deepEqual([lint?.source.path, lint?.line], [editor.file(file), line]);
      });
    }

    debugging('shows the game in one window, which is steered by its keys', shared, async (editor) => {
      await arrive(editor, ['--mute']);
      const xdotool = (/** @type {string[]} */ ...args) => execFileSync('xdotool', args, { encoding: 'utf8' }).trim();
      const windows = xdotool('search', '--sync', '--name', 'pacboard').split('\n');
      assert.equal(windows.length, 1);
      await editor.breakAt(file, { line: editor.line(file, lines[0]), condition: `${turtleX} == 110` });
      xdotool('windowfocus', '--sync', windows[0], 'keydown', 'Right');
      await editor.go('continue');
      xdotool('keyup', 'Right');
      assert.equal(await editor.number(turtleX), 110);
      assert.equal((await editor.go('stepBack')).reason, 'step');
    });
  });
}

describe('in C', () => {
  const folder = copyStarter('c');

  debugging('a structure opens, and a caller has its own locals', () => folder, async (editor) => {
    await editor.open();
    await editor.breakAt('turtle.c', { line: editor.line('turtle.c', 'SPRITE_UPWARDS(n)'), condition: 'y==60&&x' });
    await editor.go('configurationDone');
    const { fruit } = await editor.variables(await editor.scope('Globals'));
    assert.equal(fruit.value, '{x = 104, y = 60}');
    await editor.ask('setVariable', { variablesReference: fruit.variablesReference, name: 'x', value: '5' });
    assert.equal((await editor.variables(fruit.variablesReference)).x.value, '5');
    assert.equal(await editor.value('fruit', 'hover'), '{x = 5, y = 60}');

    const locals = await editor.scope('Locals');
    assert.deepEqual(Object.keys(await editor.variables(locals)), ['colour', 'look', 'n', 'x', 'y']);
    assert.equal((await editor.variables(locals)).colour.value, '17');
    // `n` is short for `next` too.
    assert.equal(await editor.value('n', 'repl'), await editor.value('n'));
    assert.equal(await editor.value('(&fruit)[colour & 2].y'), '60');
    assert.equal((await editor.ask('setVariable', { variablesReference: locals, name: 'y', value: '61' })).value, '61');
    assert.deepEqual(Object.keys(await editor.variables(await editor.scope('Locals', 2))), ['stick']);
    await assert.rejects(editor.ask('evaluate', { expression: 'colour', frameId: 2 }), /another function/);
  });

  debugging('a breakpoint in a file of another program is not set', () => folder, async (editor) => {
    await editor.open();
    const [breakpoint] = await editor.breakAt('test.c', { line: 40 });
    const [namesake] = await editor.breakAt('../turtle.c', { line: 40 });
    assert.deepEqual([breakpoint.verified, namesake.verified], [false, false]);
  });
});

describe('any editor', () => {
  const folder = copyStarter('asm');

  debugging('is told what is wrong, and may try again', () => folder, async (editor) => {
    editor.process.stdin.write('Content-Length: 5\r\n\r\n{oops');
    await assert.rejects(editor.ask('threads'), /no program has been launched/);
    assert.match(editor.messages[0].message, /not JSON/);
    await assert.rejects(editor.ask('launch', { program: 'nothing.bin', cwd: folder }), /nothing\.bin/);
    await assert.rejects(editor.ask('launch', { args: ['--nonsense'] }), /--nonsense/);
    await assert.rejects(editor.ask('launch', { args: 7 }), /arguments of `launch`/);
    await editor.open();
    await assert.rejects(editor.ask('teleport'), /teleport/);
    await assert.rejects(editor.ask('variables', { variablesReference: 99 }));
    await assert.rejects(editor.ask('readMemory', { memoryReference: 'there', count: 1 }), /hex/);
    // The adapter ends with its editor, even in the middle of a run.
    await editor.ask('configurationDone');
  });

  debugging("gets the built-in game's source, and the options of `debug`", () => folder, async (editor) => {
    fs.writeFileSync(editor.file('start'), 'frame 2\nprint 6 * 7\n');
    await editor.open(undefined, { program: undefined, args: ['--headless', '--script', 'start', '--break', 'pick_exit', '--lcov', 'game.info'] });
    await editor.go('configurationDone');
    assert.deepEqual([await editor.number('frame'), editor.output().at(-1)?.output], [2, '$002A 42\n']);
    const { source, line, name } = await editor.go('continue');
    const { content } = await editor.ask('source', { source, sourceReference: source.sourceReference });
    assert.equal(name, 'pick_exit');
    assert.match(content.split('\n').slice(0, line).join('\n'), /pick_exit:[^:]*$/);
    await editor.ask('disconnect');
    assert.match(fs.readFileSync(editor.file('game.info'), 'utf8'), /^DA:\d+,1$/m);
  });

  debugging('ends its script at a command that fails while it runs', () => folder, async (editor) => {
    fs.writeFileSync(editor.file('start'), 'frame 2\nasm 3F00 halt\ncall 3F00\nprint 6 * 7\n');
    await editor.open(undefined, { program: undefined, args: ['--headless', '--script', 'start'] });
    await editor.go('configurationDone');
    const printed = editor.output().map(({ output }) => output).join('');
    assert.match(printed, /return/);
    assert.doesNotMatch(printed, /\$002A 42/);
  });

  debugging('gets an answer to any arguments', () => copyStarter('c'), async (editor) => {
    await editor.open(undefined, { stopOnEntry: true });
    await editor.go('configurationDone');
    await editor.go('evaluate', { expression: 'until drop_fruit', context: 'repl' });
    const commands = `setBreakpoints setFunctionBreakpoints setInstructionBreakpoints setDataBreakpoints stackTrace source
      scopes variables dataBreakpointInfo completions readMemory writeMemory disassemble evaluate setVariable setExpression`;
    let seed = 1;
    const pick = (/** @type {any[]} */ choices) => choices[(seed = (seed * 48271) % 0x7fffffff) % choices.length];
    const number = () => pick([0, 1, 2, 3, 7, 65535, 2 ** 31 - 1, undefined]);
    const text = () => pick(['', 'fruit', '*&fruit.x', 'é{', '0xFFFF', '0', '"', '[', '%', 'a&&*', "'", '1/0', '-1', 'AAAA', 'hl']);
    for (let round = 0; round < 1500; round++) {
      const command = pick(commands.split(/\s+/));
      const wish = { line: number(), name: text(), instructionReference: text(), dataId: text(), condition: text() };
      await editor.ask(command, {
        ...Object.fromEntries(['frameId', 'variablesReference', 'sourceReference', 'count', 'instructionCount', 'levels'].map((key) => [key, number()])),
        ...Object.fromEntries(['expression', 'value', 'memoryReference', 'data'].map((key) => [key, text()])),
        offset: pick([0, -1, 70000, -(2 ** 31)]),
        instructionOffset: pick([0, -3, 5]),
        source: { path: editor.file('turtle.c') },
        breakpoints: [wish],
      }).catch(() => {});
    }
    assert.equal((await editor.ask('threads')).threads.length, 1);
  });

  test('would have a wrong message noticed', () => {
    assert.match(String(schemaFault({ seq: 1, type: 'event', event: 'stopped', body: {} })), /reason/);
  });
});
