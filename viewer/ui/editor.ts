// Fetched when the editor is first opened.

import {json} from '@codemirror/lang-json';
import {type Diagnostic, linter, lintGutter} from '@codemirror/lint';
import {oneDark} from '@codemirror/theme-one-dark';
import {basicSetup, EditorView} from 'codemirror';
import {messageOf} from '../../src/common/messages.ts';
import type {Opened} from '../opened.ts';
import {download, element} from './page.ts';

/** How long typing pauses before the text is applied. */
const PAUSE_MILLISECONDS = 300;

let shown: {opened: Opened; view: EditorView} | undefined;

function showStatus(text: string, severity = 'info'): void {
  element('editor-status').textContent = text;
  element('editor-status').dataset.severity = severity;
}

function diagnosticOf(error: unknown, {state: {doc}}: EditorView): Diagnostic {
  const {line = 1, column = 1} = error as {line?: number; column?: number};
  const {from, to} = doc.line(Math.min(line, doc.lines));
  return {from: Math.min(from + column - 1, to), to, severity: 'error', message: messageOf(error)};
}

/** @param apply Resolves to how many objects a text has changed. */
export function edit(opened: Opened, apply: (text: string) => Promise<number>): void {
  if (shown?.opened === opened) return;
  const {text, textName} = opened;
  let isEdited = false;
  async function check(view: EditorView): Promise<Diagnostic[]> {
    const typed = view.state.doc.toString();
    isEdited ||= !view.state.doc.eq(view.state.toText(text));
    if (!isEdited) return [];
    try {
      const count = await apply(typed);
      showStatus(`Applied: ${count} ${count === 1 ? 'object' : 'objects'} changed.`);
      return [];
    } catch (error) {
      // A later edit has taken over.
      if ((error as Error).name === 'AbortError') return [];
      showStatus(messageOf(error), 'error');
      return [diagnosticOf(error, view)];
    }
  }

  shown?.view.destroy();
  const view = new EditorView({
    doc: text,
    parent: element('editor-text'),
    extensions: [
      basicSetup,
      oneDark,
      json(),
      lintGutter(),
      linter(check, {delay: PAUSE_MILLISECONDS})
    ]
  });
  shown = {opened, view};
  showStatus('Edits apply as you type.');
  element('save-scene').onclick = () =>
    download(new Blob([view.state.doc.toString()], {type: 'application/json'}), textName);
}
