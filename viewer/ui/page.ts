// The page's text. Whatever comes from a file or an address is only ever set as text.

import {createElement, type IconNode} from 'lucide';
import type {Severity} from 'lumanari';
import {messageOf} from '../../src/common/messages.ts';

const MOST_MESSAGES = 3;
const WARNING_MILLISECONDS = 12_000;

export function element<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {}
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export function setIcon(button: HTMLElement, icon: IconNode, label: string): void {
  button.replaceChildren(createElement(icon, {width: 17, height: 17, 'aria-hidden': 'true'}));
  button.title = label;
  button.ariaLabel = label;
}

export function iconButton(icon: IconNode, label: string, onclick: () => void): HTMLButtonElement {
  const button = create('button', {type: 'button', className: 'tool', onclick});
  setIcon(button, icon, label);
  return button;
}

/** An error stays until it is clicked, or another file is opened. */
export function showMessage(message: string, severity: Severity): void {
  const list = element('messages');
  const item = create('li');
  const onclick = () => item.remove();
  const button = create('button', {
    className: 'card',
    textContent: message,
    title: 'Dismiss',
    onclick
  });
  button.dataset.severity = severity;
  item.append(button);
  const others = [...list.children].filter(({textContent}) => textContent !== message);
  list.replaceChildren(...others.slice(1 - MOST_MESSAGES), item);
  if (severity !== 'error') setTimeout(onclick, WARNING_MILLISECONDS);
}

export function clearMessages(): void {
  element('messages').replaceChildren();
}

export function showError(error: unknown): void {
  showMessage(messageOf(error), 'error');
}

/** For what the page cannot go on from. */
export function showFailure(error: unknown): void {
  document.body.classList.add('failed');
  element('reason').textContent = messageOf(error);
}

/** Of the widest band down the middle of the canvas that the settings leave in sight. */
export function freeWidth(): number {
  const {hidden, offsetWidth} = element('panel');
  const {clientWidth} = element('canvas');
  return Math.max(clientWidth - (hidden ? 0 : 2 * offsetWidth), clientWidth / 2);
}

export function showTitle(title: string): void {
  element('title').textContent = title;
  document.title = `${title} · lumanari`;
}

export interface Progress {
  label: string;
  /** From 0 to 1, where that is known. */
  share?: number;
}

export function showProgress(progress: Progress | undefined): void {
  element('progress').hidden = !progress;
  if (!progress) return;
  const bar = element<HTMLProgressElement>('progress-bar');
  if (progress.share === undefined) bar.removeAttribute('value');
  else bar.value = progress.share;
  element('progress-label').textContent = progress.label;
}

export function download(contents: Blob, name: string): void {
  const href = URL.createObjectURL(contents);
  create('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href));
}
