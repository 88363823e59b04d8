import {type FileWithPath, fromEvent} from 'file-selector';
import {element, showError} from './page.ts';

/** CSS pixels that a pointer may move in what is still a click. */
const CLICK_SLACK = 4;

/** Reports clicks that were no drag, as fractions of the canvas from its top left. */
export function onClick(
  canvas: HTMLCanvasElement,
  listener: (x: number, y: number, clickCount: number) => void
): void {
  let pressed = {clientX: 0, clientY: 0};
  canvas.addEventListener('pointerdown', event => {
    pressed = event;
  });
  canvas.addEventListener('click', ({clientX, clientY, offsetX, offsetY, detail}) => {
    if (Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > CLICK_SLACK) return;
    listener(offsetX / canvas.clientWidth, offsetY / canvas.clientHeight, detail);
  });
}

/** Whether a key is meant for the view, and not for a field or the browser. */
export function isForView({target, ctrlKey, metaKey, altKey}: KeyboardEvent): boolean {
  const isTyped = (target as Element).closest('input[type=text], select, .cm-editor');
  return !(isTyped || ctrlKey || metaKey || altKey);
}

/** The files of a dropped folder take their paths as names, by which a model finds them. */
async function droppedFiles(event: DragEvent): Promise<File[]> {
  const files = (await fromEvent(event)) as FileWithPath[];
  return files.map(file => new File([file], file.relativePath.replace(/^\.?\//, '')));
}

/** Reports the files that the user drops on the page or chooses in its dialog. */
export function onFiles(listener: (files: File[]) => void): void {
  const report = (files: File[]) => files.length > 0 && listener(files);
  const input = element<HTMLInputElement>('files');
  input.addEventListener('change', () => {
    report([...(input.files ?? [])]);
    // Choosing the same file again is then a change too.
    input.value = '';
  });

  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    window.addEventListener(type, event => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') droppedFiles(event).then(report, showError);
    });
  }
}
