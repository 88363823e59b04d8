import {type Keyframes, sampleKeyframes} from './keyframes.ts';

/**
 * An animation of a scene's objects. Clips that move different things can play together.
 *
 * @example
 * walk.setTime((performance.now() / 1000) % walk.duration);
 * frame.render();
 */
export interface Clip {
  name: string;
  /** In seconds. It is 0 for a single pose. */
  duration: number;
  /**
   * Poses what the clip moves, and commits the objects that this changes. Before the first key and
   * after the last, their values hold.
   */
  setTime(seconds: number): void;
  /** Returns what the clip moves to how it was loaded, as before another clip takes over. */
  reset(): void;
}

export interface Track {
  keyframes: Keyframes;
  /** Stages a value or, given none, the value at rest. */
  stage(value: number[] | undefined): void;
}

/** `commit` runs once after all tracks have staged, so that each object commits once. */
export function keyframeClip(name: string, tracks: readonly Track[], commit: () => void): Clip {
  const endOf = ({keyframes: {times}}: Track) => times[times.length - 1];
  return {
    name,
    duration: tracks.reduce((latest, track) => Math.max(latest, endOf(track)), 0),
    setTime(seconds) {
      if (typeof seconds !== 'number' || Number.isNaN(seconds)) {
        throw new Error(`The time of clip "${name}" must be a number of seconds, not ${seconds}.`);
      }
      for (const track of tracks) track.stage(sampleKeyframes(track.keyframes, seconds));
      commit();
    },
    reset() {
      for (const track of tracks) track.stage(undefined);
      commit();
    }
  };
}
