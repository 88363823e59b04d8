import {element} from './page.ts';

/** CSS pixels that a pointer may move in what is still a click. */
const CLICK_SLACK = 4;

/** Reports clicks that were no drag, as fractions of the canvas from its top left. */
export function onClick(canvas: HTMLCanvasElement, listener: (x: number, y: number) => void): void {
  let pressed = {clientX: 0, clientY: 0};
  canvas.addEventListener('pointerdown', event => {
    pressed = event;
  });
  canvas.addEventListener('click', ({clientX, clientY, offsetX, offsetY}) => {
    if (Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > CLICK_SLACK) return;
    listener(offsetX / canvas.clientWidth, offsetY / canvas.clientHeight);
  });
}

/** Reports the files that the user drops on the page or chooses with its button. */
export function onFiles(listener: (files: File[]) => void): void {
  const report = (files: FileList | null | undefined) => files?.length && listener([...files]);
  const input = element<HTMLInputElement>('files');
  element('open').addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    report(input.files);
    // Choosing the same file again is then a change too.
    input.value = '';
  });

  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    window.addEventListener(type, event => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') report(event.dataTransfer?.files);
    });
  }
}
