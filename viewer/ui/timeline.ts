import {Pause, Play} from 'lucide';
import type {Clip} from 'lumanari/scene';
import {isForView} from './input.ts';
import {element, iconButton, setIcon} from './page.ts';

export interface Playback {
  clip?: Clip;
  time: number;
  playing: boolean;
}

/** Plays a scene's clips, one at a time and in a loop. */
export class Timeline {
  readonly #button = iconButton(Play, 'Play', () => this.#setPlaying(!this.#playback.playing));
  readonly #choice = element<HTMLSelectElement>('clip');
  readonly #slider = element<HTMLInputElement>('time');
  #clips: readonly Clip[] = [];
  #playback: Playback = {time: 0, playing: false};
  /** A JSON scene's clips take any time, and loop as it says. A model's hold their last pose. */
  #clipsLoop = false;
  #needsPose = false;

  constructor() {
    element('timeline').prepend(this.#button);
    this.#choice.addEventListener('change', () => {
      this.#playback.clip?.reset();
      this.#start({...this.#playback, clip: this.#clips[this.#choice.selectedIndex], time: 0});
    });
    this.#slider.addEventListener('input', () =>
      this.#start({...this.#playback, time: this.#slider.valueAsNumber, playing: false})
    );
    window.addEventListener('keydown', event => {
      const isOnButton = event.target instanceof HTMLButtonElement;
      if (event.key === ' ' && !isOnButton && isForView(event)) this.#button.click();
    });
  }

  get playback(): Readonly<Playback> {
    return this.#playback;
  }

  show(clips: readonly Clip[], playback: Playback, clipsLoop: boolean): void {
    this.#clips = clips;
    this.#clipsLoop = clipsLoop;
    element('timeline').hidden = clips.length === 0;
    this.#choice.replaceChildren(
      ...clips.map(({name}, index) => new Option(name || `Clip ${index}`))
    );
    this.#start({...playback, clip: playback.clip ?? clips[0]});
  }

  /** Returns whether it has posed the scene anew. */
  advance(seconds: number): boolean {
    const playback = this.#playback;
    const {clip} = playback;
    const moves = playback.playing && Boolean(clip?.duration);
    if (!clip || !(moves || this.#needsPose)) return false;
    if (moves) playback.time += seconds;
    const shown =
      playback.time > clip.duration ? playback.time % (clip.duration || 1) : playback.time;
    this.#needsPose = false;
    this.#slider.valueAsNumber = shown;
    element('clock').textContent = `${shown.toFixed(2)} / ${clip.duration.toFixed(2)} s`;
    clip.setTime(this.#clipsLoop ? playback.time : shown);
    return true;
  }

  #start(playback: Playback): void {
    this.#playback = playback;
    this.#choice.selectedIndex = this.#clips.indexOf(playback.clip as Clip);
    this.#slider.max = `${playback.clip?.duration ?? 0}`;
    this.#needsPose = true;
    this.#setPlaying(playback.playing);
  }

  #setPlaying(playing: boolean): void {
    this.#playback.playing = playing;
    setIcon(this.#button, playing ? Pause : Play, playing ? 'Pause' : 'Play');
  }
}
